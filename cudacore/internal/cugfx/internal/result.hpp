#pragma once

// Results for the places where cugfx has another way to try. This header is C++23, so no .cu file may include it.

#include <algorithm>
#include <expected>

#include <cugfx/internal/fail.hpp>

namespace cugfx::detail {

/// Says whether something can be done and, if it cannot, why. The reason is a clause that a message can quote.
using Verdict = std::expected<void, std::string>;

template <class... Parts>
[[nodiscard]] std::unexpected<std::string> obstacle(const Parts&... reason) {
  return std::unexpected(text(reason...));
}

/// A value, or an error that the caller may answer by trying another way. Errors with no way round them are thrown.
template <class T>
using Result = std::expected<T, Error>;

template <class T>
T or_throw(Result<T> result) {
  if (!result) throw Error(std::move(result).error());
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

/// Calls `step`, whose driver calls throw when they fail. An error with one of the codes in `refusals` means that the
/// driver has declined, and becomes the result. Any other is thrown on.
template <class Step>
Result<std::invoke_result_t<const Step&>> unless_refused(std::initializer_list<ErrorCode> refusals, const Step& step) {
  try {
    if constexpr (std::is_void_v<std::invoke_result_t<const Step&>>) {
      step();
      return {};
    } else {
      return step();
    }
  } catch (const Error& error) {
    if (!std::ranges::contains(refusals, error.code())) throw;
    return std::unexpected(error);
  }
}

}  // namespace cugfx::detail
