#include <algorithm>
#include <bit>
#include <functional>
#include <unordered_map>

#include <cugfx/internal/device_code.hpp>
#include <cugfx/internal/graph_data.hpp>
#include <cugfx/internal/resource.hpp>

namespace cugfx::detail {

namespace {

struct PastTouch {
  std::uint32_t step;
  Box box;
};

/// The touches of one resource that no later write has covered.
struct History {
  std::vector<PastTouch> reads;
  std::vector<PastTouch> writes;

  void collect_conflicts(const Touch& touch, Predecessors& conflicts) const {
    const auto collect = [&](const std::vector<PastTouch>& past) {
      for (const PastTouch& earlier : past) {
        if (earlier.box.overlaps(touch.box)) conflicts.push_back(earlier.step);
      }
    };
    collect(writes);
    if (touch.writes) collect(reads);
  }

  void record(const Touch& touch, std::uint32_t step) {
    if (touch.writes) {
      const auto covered = [&](const PastTouch& earlier) { return touch.box.contains(earlier.box); };
      std::erase_if(reads, covered);
      std::erase_if(writes, covered);
    }
    (touch.writes ? writes : reads).push_back({step, touch.box});
  }
};

class StepSet {
 public:
  explicit StepSet(std::size_t bound) : words_((bound + 63) / 64) {}

  [[nodiscard]] bool contains(std::uint32_t step) const { return ((words_[step / 64] >> (step % 64)) & 1U) != 0; }
  void insert(std::uint32_t step) { words_[step / 64] |= std::uint64_t{1} << (step % 64); }
  /// `smaller` has a bound no larger than this set's.
  void insert(const StepSet& smaller) {
    for (std::size_t i = 0; i < smaller.words_.size(); ++i) words_[i] |= smaller.words_[i];
  }

 private:
  std::vector<std::uint64_t> words_;
};

}  // namespace

std::vector<Predecessors> order(std::span<const Footprint> steps) {
  std::vector<Predecessors> result(steps.size());
  std::vector<StepSet> ancestors;
  ancestors.reserve(steps.size());
  std::unordered_map<const void*, History> histories;

  for (std::uint32_t step = 0; step < steps.size(); ++step) {
    Predecessors conflicts;
    for (const Touch& touch : steps[step]) histories[touch.identity].collect_conflicts(touch, conflicts);
    for (const Touch& touch : steps[step]) histories[touch.identity].record(touch, step);

    // The latest conflict is taken first, because waiting for it may already imply waiting for earlier ones.
    std::ranges::sort(conflicts, std::greater{});
    StepSet& reached = ancestors.emplace_back(step);
    for (const std::uint32_t earlier : conflicts) {
      if (reached.contains(earlier)) continue;
      result[step].push_back(earlier);
      reached.insert(earlier);
      reached.insert(ancestors[earlier]);
    }
  }
  return result;
}

Footprint footprint_of(const PassData& pass, int architecture) {
  // A parameter may come to stand for any resource, and the order must hold for all of them.
  const bool unknown =
      std::ranges::any_of(pass.uses, [](const Use& use) { return use.target.selection() != nullptr; }) ||
      !stays_within_uses(pass, architecture);
  // The null identity stands for all memory that cugfx cannot see.
  Footprint footprint{{.identity = nullptr, .writes = unknown}};
  if (unknown) return footprint;
  for (const Use& use : pass.uses) {
    const Resource* resource = use.target.resource().get();
    footprint.push_back({resource, use.target.box().value_or(everything), use.writes()});
    if (!resource->source().shared()) continue;
    // The application may have shared the same graphics memory twice. So a resource that it brought touches all of an
    // imaginary memory. Each use of one that cugfx made touches a place of its own there, and so conflicts only with
    // the application's.
    static const char graphics_memory{};
    const Box place = resource->source().foreign() ? everything : Box{std::bit_cast<std::size_t>(&use), 1};
    footprint.push_back({&graphics_memory, place, use.writes()});
  }
  return footprint;
}

}  // namespace cugfx::detail
