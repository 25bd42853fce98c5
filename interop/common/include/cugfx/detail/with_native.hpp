#pragma once

#include <cugfx/handle.hpp>

namespace cugfx::detail {

/// An image or buffer that a graphics context shares, with one more call that gives the graphics API's own handle.
/// Only `Maker`, the context's class, can point one at a resource.
template <class Base, class Maker, auto NativeOf>
class WithNative : public Base {
 public:
  WithNative() = default;

  [[nodiscard]] auto native() const { return NativeOf(*this); }

 private:
  friend Maker;
  explicit WithNative(std::shared_ptr<Resource> resource) : Base(std::move(resource)) {}
};

}  // namespace cugfx::detail
