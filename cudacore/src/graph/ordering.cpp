#include <algorithm>
#include <bit>
#include <functional>
#include <unordered_map>

#include <cugfx/internal/device_code.hpp>
#include <cugfx/internal/graph_data.hpp>
#include <cugfx/internal/resource.hpp>

namespace cugfx::detail {

namespace {

class NodeSet {
 public:
  explicit NodeSet(std::size_t bound) : words_((bound + 63) / 64) {}

  [[nodiscard]] bool contains(std::uint32_t node) const { return ((words_[node / 64] >> (node % 64)) & 1U) != 0; }
  void insert(std::uint32_t node) { words_[node / 64] |= std::uint64_t{1} << (node % 64); }
  /// `smaller` has a bound no larger than this set's.
  void insert(const NodeSet& smaller) {
    for (std::size_t i = 0; i < smaller.words_.size(); ++i) words_[i] |= smaller.words_[i];
  }

 private:
  std::vector<std::uint64_t> words_;
};

/// The order as far as it has been worked out.
class PartialOrder {
 public:
  /// Adds a node that follows all of `earlier`, and gives its position.
  std::uint32_t add(std::optional<std::uint32_t> step, Predecessors earlier) {
    // The latest node is taken first, because waiting for it may already imply waiting for others.
    std::ranges::sort(earlier, std::greater{});
    NodeSet reached(nodes_.size());
    Predecessors fewest;
    for (const std::uint32_t node : earlier) {
      if (reached.contains(node)) continue;
      fewest.push_back(node);
      reached.insert(node);
      reached.insert(ancestors_[node]);
    }
    if (!step && fewest.size() == 1) return fewest.front();
    ancestors_.push_back(std::move(reached));
    nodes_.push_back({step, std::move(fewest)});
    return static_cast<std::uint32_t>(nodes_.size() - 1);
  }

  std::vector<OrderNode> take() { return std::move(nodes_); }

 private:
  std::vector<OrderNode> nodes_;
  std::vector<NodeSet> ancestors_;
};

/// The reads, or the writes, of one resource that no later write has covered.
class PastTouches {
 public:
  void add(std::uint32_t node, const Box& box) { touches_.push_back({node, box}); }
  void forget_inside(const Box& box) {
    std::erase_if(touches_, [&](const Past& past) { return box.contains(past.box); });
  }

  /// Adds the nodes whose touches overlap the box to `conflicts`. Many of them are replaced by a join, which the next
  /// step shares if it conflicts with the same ones.
  void collect(const Box& box, PartialOrder& order, Predecessors& conflicts) {
    constexpr std::size_t fewest_joined = 16;
    Predecessors found;
    for (const Past& past : touches_) {
      if (past.box.overlaps(box)) found.push_back(past.node);
    }
    if (found.size() < fewest_joined) {
      conflicts.insert(conflicts.end(), found.begin(), found.end());
      return;
    }
    if (found != joined_) {
      join_ = order.add(std::nullopt, found);
      joined_ = std::move(found);
    }
    conflicts.push_back(join_);
  }

 private:
  struct Past {
    std::uint32_t node;
    Box box;
  };

  std::vector<Past> touches_;
  /// The most recent join, and the nodes that it follows.
  std::uint32_t join_ = 0;
  Predecessors joined_;
};

struct History {
  PastTouches reads;
  PastTouches writes;
};

}  // namespace

std::vector<OrderNode> order(std::span<const Footprint> steps) {
  PartialOrder result;
  std::unordered_map<const void*, History> histories;
  for (std::uint32_t step = 0; step < steps.size(); ++step) {
    Predecessors conflicts;
    for (const Touch& touch : steps[step]) {
      History& history = histories[touch.identity];
      history.writes.collect(touch.box, result, conflicts);
      if (touch.writes) history.reads.collect(touch.box, result, conflicts);
    }
    const std::uint32_t node = result.add(step, std::move(conflicts));
    for (const Touch& touch : steps[step]) {
      History& history = histories[touch.identity];
      if (touch.writes) {
        history.reads.forget_inside(touch.box);
        history.writes.forget_inside(touch.box);
      }
      (touch.writes ? history.writes : history.reads).add(node, touch.box);
    }
  }
  return result.take();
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
