#include "plan_oracle.hpp"

#include <gtest/gtest.h>

#include <bitset>
#include <sstream>

#include <cugfx/internal/runner_state.hpp>

#include "in_queue/rules.hpp"

namespace cugfx::test {

namespace {

/// For each pass, all that come before it.
using Ancestors = std::vector<std::bitset<64>>;

bool overlap(Reference::Words a, Reference::Words b) {
  const std::less<> before;
  return !a.empty() && !b.empty() && before(a.data(), b.data() + b.size()) && before(b.data(), a.data() + a.size());
}

Ancestors required_order(std::span<const RandomPass> passes) {
  Ancestors ancestors(passes.size());
  for (std::size_t later = 0; later < passes.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      const RandomPass& a = passes[earlier];
      const RandomPass& b = passes[later];
      if (overlap(a.written, b.written) || overlap(a.written, b.read) || overlap(a.read, b.written))
        (ancestors[later] |= ancestors[earlier]).set(earlier);
    }
  }
  return ancestors;
}

Ancestors drawn_order(const Graph& graph) {
  Ancestors ancestors(graph.size());
  std::istringstream dot(graph.to_dot());
  for (std::string line; std::getline(dot, line);) {
    std::size_t earlier = 0;
    std::size_t later = 0;
    std::string arrow;
    if (std::istringstream(line) >> earlier >> arrow >> later && arrow == "->")
      (ancestors.at(later) |= ancestors.at(earlier)).set(earlier);
  }
  return ancestors;
}

}  // namespace

void expect_planned_order(const Graph& graph, std::span<const RandomPass> passes) {
  const Ancestors required = required_order(passes);
  const Ancestors planned = drawn_order(graph);
  const bool exact = std::ranges::all_of(passes, &RandomPass::local);
  for (std::size_t index = 0; index < passes.size(); ++index) {
    EXPECT_EQ(exact ? planned[index] : planned[index] & required[index], required[index]) << passes[index].name << '\n'
                                                                                          << graph.to_dot();
  }
}

void expect_refusals(const Graph& graph, std::span<const RandomPass> passes) {
  for (std::size_t index = 0; index < passes.size(); ++index) {
    const auto portable = vk::is_portable(*graph.data().passes.at(index), 0);
    EXPECT_EQ(!portable, passes[index].hides)
        << passes[index].name << ": " << (portable ? "" : portable.error().what());
  }
}

}  // namespace cugfx::test
