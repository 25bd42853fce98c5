#pragma once

// Helpers for composing error messages, throwing them, and holding an exception back until other steps have been tried.

#include <exception>
#include <sstream>

#include <cugfx/error.hpp>
#include <cugfx/extent.hpp>

namespace cugfx::detail {

/// Joins numbers, text and anything that has a `to_string`.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  const auto append = [&out]<class Part>(const Part& part) {
    // An integer converts to an Extent, which has one.
    if constexpr (!std::is_integral_v<Part> && requires { to_string(part); }) {
      out << to_string(part);
    } else {
      out << part;
    }
  };
  (append(parts), ...);
  return out.str();
}

template <class... Parts>
[[noreturn]] void fail(ErrorCode code, std::string_view object, const Parts&... problem) {
  throw Error(code, object, text(problem...));
}

/// Runs steps that must all be tried even if some of them throw, and keeps the first exception to be thrown afterwards.
class FirstFailure {
 public:
  template <class Step>
  void attempt(const Step& step) {
    try {
      step();
    } catch (...) {
      if (!failure_) failure_ = std::current_exception();
    }
  }

  [[nodiscard]] bool happened() const { return failure_ != nullptr; }
  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::exception_ptr failure_;
};

}  // namespace cugfx::detail
