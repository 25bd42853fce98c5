#pragma once

#include <cugfx/buffer.hpp>
#include <cugfx/image.hpp>

namespace cugfx {

namespace detail {

// Declared only: the parameter that stands for each kind of resource.
template <class T, int Rank>
Param<Slice<T, Rank>> param_for(const Slice<T, Rank>&);
Param<Image> param_for(const Image&);

}  // namespace detail

/// Two buffers or images that change places between runs. Record passes that read `previous()` and write
/// `next()`, and call `swap` after each run: the graph is not instantiated again.
template <class Resource>
class PingPong {
 public:
  using Side = decltype(detail::param_for(std::declval<Resource>()));

  PingPong(Resource first, Resource second)
      : first_(std::move(first)), second_(std::move(second)), previous_(first_), next_(second_) {}

  [[nodiscard]] const Side& previous() const { return previous_; }
  [[nodiscard]] Side& next() { return next_; }

  void swap() {
    std::swap(first_, second_);
    previous_.set(first_);
    next_.set(second_);
  }

  /// If it throws, both keep their old size.
  void resize(Extent extent) {
    if constexpr (requires { first_.reserve(extent); }) {
      first_.reserve(extent);
      second_.reserve(extent);
    }
    const Extent old = first_.extent();
    first_.resize(extent);
    try {
      second_.resize(extent);
    } catch (...) {
      first_.resize(old);
      throw;
    }
  }

 private:
  Resource first_;
  Resource second_;
  Side previous_;
  Side next_;
};

}  // namespace cugfx
