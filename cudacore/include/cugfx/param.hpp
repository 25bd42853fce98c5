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

/// A value that passes read and that may change between runs. Each run keeps the value it started with.
/// Copies share the value.
template <class T>
class Param {
  static_assert(std::is_trivially_destructible_v<T>, "a parameter is copied as bytes, so it can own nothing");

 public:
  explicit Param(const T& initial = {}) : state_(std::make_shared<State>(initial)) {}

  void set(const T& value) const {
    state_->value = value;
    state_->mark_changed();
  }
  [[nodiscard]] __host__ __device__ const T& get() const { CUGFX_HOST_ONLY(state_->value); }

  /// For cugfx's own layers.
  [[nodiscard]] std::shared_ptr<const detail::ParamState> state() const { return state_; }

 private:
  struct State : detail::ParamState {
    explicit State(const T& initial) : ParamState{{}, &value, sizeof(T), alignof(T)}, value(initial) {}
    T value;
  };

  std::shared_ptr<State> state_;
};

}  // namespace cugfx
