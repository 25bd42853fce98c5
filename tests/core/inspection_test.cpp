// Graphviz output and NVTX ranges.

#include <gmock/gmock.h>
// The types alone, without the weak symbol that this file defines.
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <cugfx/core.hpp>

namespace {

std::vector<std::string>* recorded_ranges = nullptr;

/// Attaches as a profiler that is linked into the program does.
int attach_to_nvtx(NvtxGetExportTableFunc_t get_table) {
  NvtxFunctionTable functions = nullptr;
  unsigned size = 0;
  static_cast<const NvtxExportTableCallbacks*>(get_table(NVTX_ETID_CALLBACKS))
      ->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &functions, &size);
  const auto push = +[](nvtxDomainHandle_t /*domain*/, const nvtxEventAttributes_t* range) {
    if (recorded_ranges != nullptr) recorded_ranges->emplace_back(range->message.ascii);
    return 0;
  };
  *functions[NVTX_CBID_CORE2_DomainRangePushEx] = reinterpret_cast<NvtxFunctionPointer>(push);
  return 1;
}

}  // namespace

extern "C" {
// NOLINTNEXTLINE(misc-use-internal-linkage, readability-identifier-naming): NVTX looks for this name
NvtxInitializeInjectionNvtxFunc_t InitializeInjectionNvtx2_fnptr = attach_to_nvtx;
}

namespace cugfx::test {
namespace {

TEST(Inspection, RunsAndPassesAreNvtxRanges) {
  Runner runner({.executor = Executor::host});
  Graph graph("frame");
  graph.fill(runner.working_buffer<int>(1), 1).name("clear");
  std::vector<std::string> ranges;
  recorded_ranges = &ranges;
  runner.run(graph);
  recorded_ranges = nullptr;
  EXPECT_THAT(ranges, ::testing::ElementsAre("frame", "build", "clear"));
}

TEST(Inspection, GraphvizShowsTheOrderAndNamesStayText) {
  Runner runner({.executor = Executor::host});
  const auto a = runner.working_buffer<int>(1, "a&lt;");
  const auto b = runner.working_buffer<int>(1, "b");
  Graph graph("say \"hi\"");
  graph.fill(a, 1).name("\"]; 0 -> 1; \\N\n");
  graph.fill(b, 1).enable(false);
  graph.copy(a, b);
  EXPECT_EQ(graph.to_dot(), R"(digraph {
  label="say \"hi\"";
  node [shape=box];
  0 [label="\"]; 0 -> 1; \\N \nwrites a&amp;lt;"];
  1 [label="fill #1\nwrites b", style=dashed];
  2 [label="copy #2\nwrites a&amp;lt;\nreads b"];
  1 -> 2;
  0 -> 2;
}
)");
}

}  // namespace
}  // namespace cugfx::test
