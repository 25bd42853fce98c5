#include <gmock/gmock.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include <array>
#include <bitset>

#include <cugfx/internal/graph_data.hpp>

namespace cugfx::detail {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

constexpr std::size_t side = 6;
constexpr std::size_t most_steps = 120;
const std::array<char, 3> resources{};

Touch reads(std::size_t resource, Box box = everything) { return {&resources.at(resource), box, false}; }
Touch writes(std::size_t resource, Box box = everything) { return {&resources.at(resource), box, true}; }

/// The edges of an order that needs no join, so that positions are step numbers.
std::vector<Predecessors> edges_of(const std::vector<Footprint>& steps) {
  std::vector<Predecessors> edges;
  for (const OrderNode& node : order(steps)) edges.push_back(node.predecessors);
  return edges;
}

TEST(Ordering, AWriteWaitsForEveryReaderSinceTheLastWrite) {
  const std::vector<Footprint> steps{{writes(0)}, {reads(0)}, {reads(0)}, {writes(0)}};
  EXPECT_THAT(edges_of(steps), ElementsAre(IsEmpty(), ElementsAre(0), ElementsAre(0), UnorderedElementsAre(1, 2)));
}

TEST(Ordering, DisjointRangesAreIndependent) {
  const std::vector<Footprint> steps{{writes(0, {0, 4})}, {writes(0, {4, 4})}, {reads(0, {3, 2})}};
  EXPECT_THAT(edges_of(steps), ElementsAre(IsEmpty(), IsEmpty(), UnorderedElementsAre(0, 1)));
}

TEST(Ordering, ManyWritersAndManyReadersMeetInAJoin) {
  constexpr std::size_t count = 1024;
  std::vector<Footprint> steps;
  steps.reserve(3 * count);
  for (std::size_t i = 0; i < count; ++i) steps.push_back({writes(0, {i, 1})});
  for (std::size_t i = 0; i < count; ++i) steps.push_back({reads(0), writes(1, {i, 1})});
  const auto count_edges = [&] {
    std::size_t edges = 0;
    for (const OrderNode& node : order(steps)) edges += node.predecessors.size();
    return edges;
  };
  EXPECT_EQ(count_edges(), 2 * count);
  for (std::size_t i = 0; i < count; ++i) steps.push_back({writes(0, {i, 1})});
  EXPECT_EQ(count_edges(), 4 * count);
}

TEST(Ordering, AChainNeedsNoJoin) {
  std::vector<Footprint> steps(100);
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = {writes(0, {i, 1}), writes(1)};
  steps.push_back({reads(0)});
  EXPECT_THAT(edges_of(steps).at(100), ElementsAre(99));
}

std::vector<Footprint> random_steps() {
  const auto below = [](std::size_t bound) { return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, bound)); };
  std::vector<Footprint> steps(below(most_steps + 1));
  // Where writes are rare, enough reads gather to be joined.
  const std::size_t rarity_of_writes = below(2) == 0 ? 2 : 40;
  for (Footprint& step : steps) {
    step.resize(below(4));
    for (Touch& touch : step) {
      const Offset at{below(side), below(side), below(2)};
      const Box box{at, {below(side - at.x + 1), below(side - at.y + 1), 1 + below(2 - at.z)}};
      touch = {&resources.at(below(resources.size())), below(5) == 0 ? everything : box, below(rarity_of_writes) == 0};
    }
  }
  return steps;
}

/// Element by element.
bool conflict(const Touch& a, const Touch& b) {
  const auto holds = [](const Box& box, std::size_t x, std::size_t y, std::size_t z) {
    return x >= box.offset.x && x - box.offset.x < box.extent.width && y >= box.offset.y &&
           y - box.offset.y < box.extent.height && z >= box.offset.z && z - box.offset.z < box.extent.depth;
  };
  if (a.identity != b.identity || (!a.writes && !b.writes)) return false;
  for (std::size_t i = 0; i < side * side * 2; ++i) {
    const std::array at{i % side, i / side % side, i / side / side};
    if (holds(a.box, at[0], at[1], at[2]) && holds(b.box, at[0], at[1], at[2])) return true;
  }
  return false;
}

bool conflict(const Footprint& a, const Footprint& b) {
  return std::ranges::any_of(a, [&](const Touch& one) {
    return std::ranges::any_of(b, [&](const Touch& other) { return conflict(one, other); });
  });
}

using Steps = std::bitset<most_steps>;

/// For each step, all that a path of conflicts puts before it.
std::vector<Steps> brute_force_ancestors(const std::vector<Footprint>& steps) {
  std::vector<Steps> before(steps.size());
  for (std::uint32_t later = 0; later < steps.size(); ++later) {
    for (std::uint32_t earlier = 0; earlier < later; ++earlier) {
      if (conflict(steps[earlier], steps[later])) (before[later] |= before[earlier]).set(earlier);
    }
  }
  return before;
}

RC_GTEST_PROP(Ordering, MatchesABruteForceOracle, ()) {
  const std::vector<Footprint> steps = random_steps();
  const std::vector<OrderNode> nodes = order(steps);
  RC_CLASSIFY(nodes.size() > steps.size(), "has a join");
  std::vector<Steps> ancestors;
  // This holds, for each node, the steps that are done once it is.
  std::vector<Steps> done;
  for (const OrderNode& node : nodes) {
    Steps before;
    for (const std::uint32_t earlier : node.predecessors) {
      const std::optional<std::uint32_t> step = nodes[earlier].step;
      const auto implies_it = [&](std::uint32_t other) { return other != earlier && done[other][step.value_or(0)]; };
      RC_ASSERT(!step || std::ranges::none_of(node.predecessors, implies_it));
      before |= done[earlier];
    }
    if (node.step) {
      ancestors.push_back(before);
      before.set(node.step.value_or(0));
    }
    done.push_back(before);
  }
  RC_ASSERT(ancestors == brute_force_ancestors(steps));
}

}  // namespace
}  // namespace cugfx::detail
