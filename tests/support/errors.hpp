#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>

#include <cugfx/error.hpp>

namespace cugfx::test {

/// Whether `action` throws an error with this code, whose message has these words.
inline ::testing::AssertionResult fails_with(ErrorCode code, std::string_view words,
                                             const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.code() == code && ::testing::Value(error.what(), ::testing::HasSubstr(std::string(words)))) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "it threw " << to_string(error.code()) << ": " << error.what();
  }
  return ::testing::AssertionFailure() << "it did not throw";
}

}  // namespace cugfx::test

#define EXPECT_ERROR(code, words, ...) \
  EXPECT_TRUE(::cugfx::test::fails_with(::cugfx::ErrorCode::code, words, [&] { static_cast<void>(__VA_ARGS__); }))
