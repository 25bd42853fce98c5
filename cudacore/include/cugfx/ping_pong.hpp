#pragma once

#include <cugfx/buffer.hpp>
#include <cugfx/image.hpp>

namespace cugfx {

namespace detail {

// These are never defined. Their return types give the parameter type that stands for each kind of resource.
template <class T, int Rank>
Param<Slice<T, Rank>> param_for(const Slice<T, Rank>&);
Param<Image> param_for(const Image&);

/// Resizes resources that all have the same size. If it throws, they all keep that size.
template <class Resource>
void resize_all(std::span<Resource> resources, Extent extent) {
  if constexpr (requires { resources.front().reserve(extent); }) {
    for (Resource& resource : resources) resource.reserve(extent);
  }
  const Extent old = resources.front().extent();
  try {
    for (Resource& resource : resources) resource.resize(extent);
  } catch (...) {
    for (Resource& resource : resources) resource.resize(old);
    throw;
  }
}

}  // namespace detail

/// Owns two buffers or two images that change places between runs, as the old and new state of a simulation do. Record
/// passes that read `previous()` and write `next()`, and call `swap` after each run. Both are parameters, so a swap
/// does not make the graph be instantiated again.
template <class Resource>
class PingPong {
 public:
  using Side = decltype(detail::param_for(std::declval<Resource>()));

  PingPong(Resource first, Resource second)
      : both_{std::move(first), std::move(second)}, previous_(both_[0]), next_(both_[1]) {}

  [[nodiscard]] const Side& previous() const { return previous_; }
  [[nodiscard]] Side& next() { return next_; }

  void swap() {
    std::swap(both_[0], both_[1]);
    previous_.set(both_[0]);
    next_.set(both_[1]);
  }

  /// Resizes both resources. If it throws, both keep their old size.
  void resize(Extent extent) { detail::resize_all<Resource>(both_, extent); }

 private:
  std::array<Resource, 2> both_;
  Side previous_;
  Side next_;
};

}  // namespace cugfx
