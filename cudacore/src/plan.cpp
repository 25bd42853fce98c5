#include "plan.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "bound_pass.hpp"
#include "resource.hpp"
#include "stall.hpp"

namespace cugfx::detail {

namespace {

bool replaces_whole(const PassData& pass, const Resource* resource) {
  return resource->description().most_levels == 1 && std::ranges::all_of(pass.uses, [&](const Use& use) {
           return use.target.resource().get() != resource ||
                  (use.effect == Effect::overwrite && !use.target.box() && !use.target.part().slice);
         });
}

}  // namespace

Access Claim::access() const {
  if (!writes) return Access::read_only;
  return overwriter != nullptr && has_work(*overwriter) ? Access::write_discard : Access::read_write;
}

void Claim::require_allowed() const { resource->require_access(writes ? Access::read_write : Access::read_only); }

Claims::Claims(const Passes& passes) {
  std::unordered_map<const void*, std::size_t> positions;
  for (const auto& pass : passes) {
    for (const Use& use : pass->uses) {
      if (const Selection* selection = use.target.selection().get()) {
        const auto [position, is_first] = positions.try_emplace(selection, selected_.size());
        if (is_first) selected_.push_back({selection, false});
        selected_[position->second].writes |= use.writes();
        continue;
      }
      Resource* resource = use.target.resource().get();
      const auto [position, is_first] = positions.try_emplace(resource, fixed_.size());
      if (is_first) fixed_.push_back({resource, false, replaces_whole(*pass, resource) ? pass.get() : nullptr});
      fixed_[position->second].writes |= use.writes();
    }
  }
  all_.reserve(fixed_.size() + selected_.size());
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
      all_.push_back({resource, selected.writes});
    } else {
      *known = {resource, known->writes || selected.writes};
    }
  }
  return true;
}

void EndProgram::operator()(Program* program) const {
  if (program->waits_as_it_ends()) look_for_stall();
  const auto end = [program] { delete program; };
  stalled() ? postpone(end) : end();
}

Footprint footprint_of(const PassData& pass) {
  // A parameter may come to stand for any resource, and the order must hold for all of them.
  const bool unknown = !pass.opaque.empty() ||
                       std::ranges::any_of(pass.uses, [](const Use& use) { return use.target.selection() != nullptr; });
  // The null identity stands for all memory that cugfx cannot see.
  Footprint footprint{{.identity = nullptr, .writes = unknown}};
  static const char hidden_state{};
  if (pass.shares_state) footprint.push_back({.identity = &hidden_state, .writes = true});
  if (unknown) return footprint;
  for (const Use& use : pass.uses) {
    footprint.push_back({use.target.resource().get(), use.target.box().value_or(everything), use.writes()});
  }
  return footprint;
}

}  // namespace cugfx::detail
