#pragma once

#include <gtest/gtest.h>

#include <cugfx/testing/guards.hpp>

namespace cugfx::test {

/// For what leaves the process's devices unusable, and so needs a process of its own.
inline void expect_to_end(const std::function<void()>& disaster) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto alone = [&] {
    const testing::Watchdog watchdog(std::chrono::seconds(20));
    disaster();
    std::_Exit(::testing::Test::HasFailure() ? 1 : 0);
  };
  EXPECT_EXIT(alone(), ::testing::ExitedWithCode(0), "");
}

struct Trap {
  __host__ __device__ float operator()(int /*x*/, int /*y*/) const {
#ifdef __CUDA_ARCH__
    __trap();
#endif
    return 0;
  }
};

}  // namespace cugfx::test
