#pragma once

#include <cugfx/testing/gtest.hpp>

namespace cugfx::test {

using testing::has_gpu;
using testing::skip_for_want_of_gpu;

/// To or from a mapping's memory, on the default stream.
inline void copy_bytes(void* to, const void* from, std::size_t size, bool on_gpu) {
  if (on_gpu) {
    check(cudaMemcpy(to, from, size, cudaMemcpyDefault), "copy");
  } else {
    std::memcpy(to, from, size);
  }
}

class GpuTest : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!has_gpu()) skip_for_want_of_gpu();
  }
};

/// Runs each test on a `Runner` with no graphics, once for each executor that has one.
class RunnerTest : public ::testing::TestWithParam<Executor> {
 protected:
  void SetUp() override {
    if (on_gpu() && !has_gpu()) {
      skip_for_want_of_gpu();
      return;
    }
    runner_ = std::make_unique<Runner>(RunnerOptions{.executor = GetParam()});
  }

  static bool on_gpu() { return GetParam() != Executor::host; }
  Runner& runner() { return *runner_; }

 private:
  std::unique_ptr<Runner> runner_;
};

}  // namespace cugfx::test

#define CUGFX_ON_EACH_RUNNER(Suite)                                                                            \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::Values(::cugfx::Executor::host, ::cugfx::Executor::cuda_graph), \
                           [](const auto& each) { return std::string(to_string(each.param)); })
