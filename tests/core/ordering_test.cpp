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
constexpr std::size_t most_steps = 40;
const std::array<char, 3> resources{};

Touch reads(std::size_t resource, Box box = everything) { return {&resources.at(resource), box, false}; }
Touch writes(std::size_t resource, Box box = everything) { return {&resources.at(resource), box, true}; }

TEST(Ordering, AWriteWaitsForEveryReaderSinceTheLastWrite) {
  const std::vector<Footprint> steps{{writes(0)}, {reads(0)}, {reads(0)}, {writes(0)}};
  EXPECT_THAT(order(steps), ElementsAre(IsEmpty(), ElementsAre(0), ElementsAre(0), UnorderedElementsAre(1, 2)));
}

TEST(Ordering, DisjointRangesAreIndependent) {
  const std::vector<Footprint> steps{{writes(0, {0, 4})}, {writes(0, {4, 4})}, {reads(0, {3, 2})}};
  EXPECT_THAT(order(steps), ElementsAre(IsEmpty(), IsEmpty(), UnorderedElementsAre(0, 1)));
}

std::vector<Footprint> random_steps() {
  std::vector<Footprint> steps(*rc::gen::inRange<std::size_t>(0, most_steps + 1));
  const auto below = [](std::size_t bound) { return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, bound)); };
  for (Footprint& step : steps) {
    step.resize(below(4));
    for (Touch& touch : step) {
      const Offset at{below(side), below(side), below(2)};
      const Box box{at, {below(side - at.x + 1), below(side - at.y + 1), 1 + below(2 - at.z)}};
      touch = {&resources.at(below(resources.size())), below(5) == 0 ? everything : box, below(2) == 0};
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

/// Every pair that conflicts, less the pairs that a longer path already orders.
std::vector<Predecessors> brute_force_order(const std::vector<Footprint>& steps) {
  std::vector<std::bitset<most_steps>> before(steps.size());
  std::vector<Predecessors> result(steps.size());
  for (std::uint32_t later = 0; later < steps.size(); ++later) {
    std::bitset<most_steps> direct;
    std::bitset<most_steps> indirect;
    for (std::uint32_t earlier = 0; earlier < later; ++earlier) {
      direct[earlier] = conflict(steps[earlier], steps[later]);
      if (direct[earlier]) indirect |= before[earlier];
    }
    before[later] = direct | indirect;
    for (std::uint32_t earlier = 0; earlier < later; ++earlier) {
      if (direct[earlier] && !indirect[earlier]) result[later].push_back(earlier);
    }
  }
  return result;
}

RC_GTEST_PROP(Ordering, MatchesABruteForceOracle, ()) {
  const std::vector<Footprint> steps = random_steps();
  std::vector<Predecessors> actual = order(steps);
  for (Predecessors& predecessors : actual) std::ranges::sort(predecessors);
  RC_ASSERT(actual == brute_force_order(steps));
}

}  // namespace
}  // namespace cugfx::detail
