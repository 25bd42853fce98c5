#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include <cugfx/core.hpp>

namespace cugfx::test {

inline bool has_gpu() { return !Device::all().empty(); }

inline bool gpu_required() {
  const char* value = std::getenv("CUGFX_REQUIRE_GPU");
  return value != nullptr && std::string_view(value) == "1";
}

/// Call it from `SetUp`, where a skip or a failure keeps the test's body from running.
inline void skip_for_want_of_gpu(std::string_view what = "an NVIDIA GPU") {
  if (gpu_required()) FAIL() << "CUGFX_REQUIRE_GPU is set, and this test needs " << what;
  GTEST_SKIP() << "needs " << what;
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
