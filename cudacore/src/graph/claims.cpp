#include <algorithm>
#include <unordered_map>
#include <utility>

#include <cugfx/internal/graph_data.hpp>
#include <cugfx/internal/resource.hpp>

namespace cugfx::detail {

namespace {

bool replaces_level(const PassData& pass, const Resource* resource) {
  return std::ranges::all_of(pass.uses, [&](const Use& use) {
    return use.target.resource().get() != resource ||
           (use.effect == Effect::overwrite && !use.target.box() && !use.target.part().slice);
  });
}

const void* identity_of(const Handle& handle) {
  return handle.selection() ? static_cast<const void*>(handle.selection().get()) : handle.resource().get();
}

}  // namespace

Access Claim::least_access() const {
  // The application may have added levels since the graph was built.
  const bool replaced = overwriter != nullptr && resource->description().most_levels == 1 && has_work(*overwriter);
  return replaced ? Access::write_discard : access;
}

Claims::Claims(const Passes& passes) {
  std::unordered_map<const void*, std::size_t> positions;
  const auto claim = [&](const PassData& pass, const Use& use) -> Access& {
    if (const Selection* selection = use.target.selection().get()) {
      const auto [position, is_first] = positions.try_emplace(selection, selected_.size());
      if (is_first) selected_.push_back({selection, Access::read_only});
      return selected_[position->second].access;
    }
    Resource* resource = use.target.resource().get();
    const auto [position, is_first] = positions.try_emplace(resource, fixed_.size());
    if (is_first) fixed_.push_back({resource, Access::read_only, replaces_level(pass, resource) ? &pass : nullptr});
    return fixed_[position->second].access;
  };
  for (const auto& pass : passes) {
    for (const Use& use : pass->uses) {
      Access& access = claim(*pass, use);
      if (use.writes()) access = Access::read_write;
    }
  }
  for (const auto& pass : passes) {
    if (!pass->domain || !pass->domain->followed()) continue;
    const Handle& domain = pass->domain->followed();
    if (positions.try_emplace(identity_of(domain)).second) domains_.push_back(&domain);
  }
  all_.reserve(fixed_.size() + selected_.size());
}

void Claims::follow_domains() const {
  for (const Handle* domain : domains_) {
    Resource& resource = *domain->resource();
    if (!resource.mapped()) resource.source().look_for_changes(resource);
  }
}

bool Claims::refresh() {
  for (Selected& selected : selected_)
    changed_ |= std::exchange(selected.seen, selected.selection->version()) != selected.selection->version();
  if (!changed_) return false;
  all_ = fixed_;
  for (const Selected& selected : selected_) {
    Resource* resource = selected.selection->resource.get();
    const auto known = std::ranges::find(all_, resource, &Claim::resource);
    if (known == all_.end()) {
      all_.push_back({resource, selected.access});
    } else {
      *known = {resource, selected.access == Access::read_write ? selected.access : known->access};
    }
  }
  return true;
}

}  // namespace cugfx::detail
