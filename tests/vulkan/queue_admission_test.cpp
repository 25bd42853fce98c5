#include "sample_kernels.hpp"
#include "support/interop_test.hpp"

namespace cugfx::test {
namespace {

using ::testing::HasSubstr;

class QueueAdmission : public InteropTest {
 protected:
  void expect_seven(const std::string& name, const std::string& reason) {
    SCOPED_TRACE(name);
    const auto result = gfx().working_buffer<int>(1);
    Graph graph;
    Pass<> pass = usual_samples().at(name)(graph, gfx(), result);
    // Some of these would hang the queue, so each is switched off until it is known where it runs.
    pass.enable(false);
    const RunInfo info = gfx().run(graph);
    ASSERT_EQ(info.executor, reason.empty() ? Executor::in_queue : Executor::cuda_graph) << info.reason;
    EXPECT_THAT(std::string(info.reason), HasSubstr(reason));
    pass.enable(true);
    gfx().run(graph);
    EXPECT_EQ(result.download().front(), 7);
  }
};
CUGFX_ON_COMBINATIONS(QueueAdmission, [](const Combination& each) { return each.executor == Executor::in_queue; });

TEST_P(QueueAdmission, WhatWouldDifferFallsBackWithTheReason) {
  for (const auto& [name, reason] : refusals()) expect_seven(name, reason);
  expect_seven("has_large_stack", "16384 bytes of stack");
}

TEST_P(QueueAdmission, TheirNeighboursStay) {
  for (const char* name :
       {"does_maths", "draws_random", "looks_up", "reduces", "follows_index", "stores_size", "uses_class"})
    expect_seven(name, "");
}

TEST_P(QueueAdmission, TheLargestStackThatIsAllowedWorks) { expect_seven("has_small_stack", ""); }

}  // namespace
}  // namespace cugfx::test
