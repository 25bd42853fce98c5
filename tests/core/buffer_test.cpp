#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "support/gpu.hpp"

namespace cugfx::test {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

using Buffers = RunnerTest;
CUGFX_ON_EACH_RUNNER(Buffers);

TEST_P(Buffers, StartZeroedAndKeepWhatIsUploaded) {
  const auto buffer = runner().working_buffer<int, 2>({3, 2});
  EXPECT_THAT(buffer.download(), Each(0));
  buffer.upload(std::array{1, 2, 3, 4, 5, 6});
  EXPECT_THAT(buffer.download(), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(buffer.slice({1, 0}, {2, 2}).slice({1, 0}, {1, 2}).download(), ElementsAre(3, 6));
}

TEST_P(Buffers, KeepCoordinatesWhenResized) {
  auto buffer = runner().working_buffer<int, 2>({3, 2});
  buffer.upload(std::array{1, 2, 3, 4, 5, 6});
  const auto generation = buffer.generation();
  buffer.resize({2, 3});
  EXPECT_THAT(buffer.download(), ElementsAre(1, 2, 4, 5, 0, 0));
  EXPECT_NE(buffer.generation(), generation);
  buffer.resize({0, 0});
  EXPECT_TRUE(buffer.download().empty());
}

TEST_P(Buffers, RefuseBadInputAndStayAsTheyWere) {
  auto buffer = runner().working_buffer<int>(4, "weights");
  buffer.upload(std::array{1, 2, 3, 4});
  EXPECT_ERROR(out_of_range, "'weights'", buffer.slice(3, 2));
  EXPECT_ERROR(out_of_range, "'weights'", buffer.slice(~std::size_t{0}, 2));
  EXPECT_ERROR(invalid_argument, "'weights': cannot copy 4 bytes into 16", buffer.upload(std::array{9}));
  EXPECT_ERROR(invalid_argument, "1D", buffer.resize({2, 2}));
  EXPECT_ERROR(too_large, "'weights'", buffer.resize(std::size_t{1} << 62U));
  EXPECT_ERROR(out_of_memory, "'weights'", buffer.resize(std::size_t{1} << 45U));
  EXPECT_THAT(buffer.download(), ElementsAre(1, 2, 3, 4));
  EXPECT_ERROR(invalid_argument, "null", Buffer<int>().size());
}

TEST_P(Buffers, SizesOfACopyMustAgreeWhenItRunsAndNoSooner) {
  auto destination = runner().working_buffer<int>(0);
  const auto source = runner().working_buffer<int>(2);
  source.upload(std::array{1, 2});
  Graph graph;
  graph.copy(destination, source);
  destination.resize(2);
  runner().run(graph);
  EXPECT_THAT(destination.download(), ElementsAre(1, 2));
  EXPECT_ERROR(invalid_argument, "'empty'", Immediate().copy(destination, runner().working_image({.name = "empty"})));
}

TEST_P(Buffers, OutliveTheirRunner) {
  auto brief = std::make_unique<Runner>(RunnerOptions{.executor = GetParam()});
  const auto buffer = brief->working_buffer<int>(2);
  Graph graph;
  graph.fill(buffer, 5);
  brief->run(graph);
  brief.reset();
  EXPECT_THAT(buffer.download(), ElementsAre(5, 5));
}

}  // namespace
}  // namespace cugfx::test
