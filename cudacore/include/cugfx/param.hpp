#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <type_traits>

#include <cugfx/detail/host_only.hpp>
#include <cugfx/detail/versioned.hpp>

namespace cugfx {

namespace detail {

struct ParamState : Versioned {
  const void* bytes = nullptr;
  std::size_t size = 0;
  std::size_t alignment = 1;
};

}  // namespace detail

/// A value that passes read and that you can change between runs, without rebuilding the graph. Give it to a pass as an
/// argument, and the functor or kernel receives a `T`. Do not capture it in a functor.
///
/// Copies of a `Param` share one value, and graphs keep it alive. One thread at a time may use a parameter and the
/// graphs that read it.
template <class T>
class Param {
  static_assert(std::is_trivially_destructible_v<T>, "a parameter is copied as bytes, so it can own nothing");

 public:
  explicit Param(const T& initial = {}) : state_(std::make_shared<State>(initial)) {}

  /// Sets the value for later runs. A run that is already queued keeps the value that it started with.
  void set(const T& value) const {
    state_->value = value;
    state_->mark_changed();
  }
  /// Returns the value that was last set. Only host code may call it.
  [[nodiscard]] __host__ __device__ const T& get() const { CUGFX_HOST_ONLY(state_->value); }

  /// This is for cugfx's internal use.
  [[nodiscard]] std::shared_ptr<const detail::ParamState> state() const { return state_; }

 private:
  struct State : detail::ParamState {
    explicit State(const T& initial) : ParamState{{}, &value, sizeof(T), alignof(T)}, value(initial) {}
    T value;
  };

  std::shared_ptr<State> state_;
};

}  // namespace cugfx
