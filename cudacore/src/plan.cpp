#include "plan.hpp"

#include <algorithm>
#include <unordered_map>

#include "bound_pass.hpp"
#include "resource.hpp"

namespace cugfx::detail {

namespace {

bool replaces_whole(const PassData& pass, const Resource* resource) {
  return std::ranges::all_of(pass.uses, [&](const Use& use) {
    return use.target.resource().get() != resource || (use.effect == Effect::overwrite && !use.target.box());
  });
}

}  // namespace

Access Claim::access() const {
  if (!writes) return Access::read_only;
  return overwriter != nullptr && has_work(*overwriter) ? Access::write_discard : Access::read_write;
}

std::vector<Claim> claims_of(const Passes& passes) {
  std::vector<Claim> claims;
  std::unordered_map<const Resource*, std::size_t> positions;
  for (const auto& pass : passes) {
    for (const Use& use : pass->uses) {
      Resource* resource = use.target.resource().get();
      const auto [position, is_first] = positions.try_emplace(resource, claims.size());
      if (is_first) claims.push_back({resource, false, replaces_whole(*pass, resource) ? pass.get() : nullptr});
      claims[position->second].writes |= use.writes();
    }
  }
  return claims;
}

std::string_view opaque_part(const PassData& pass) {
  for (const Argument& argument : pass.arguments) {
    if (!argument.opaque.empty()) return argument.opaque;
  }
  return {};
}

Footprint footprint_of(const PassData& pass) {
  // The null identity stands for all memory that cugfx cannot see.
  Footprint footprint{{.identity = nullptr, .writes = !opaque_part(pass).empty()}};
  for (const Use& use : pass.uses) {
    footprint.push_back({use.target.resource().get(), use.target.box().value_or(everything), use.writes()});
  }
  return footprint;
}

}  // namespace cugfx::detail
