#pragma once

#include <memory>

#include <cugfx/extent.hpp>
#include <cugfx/format.hpp>

namespace cugfx {

/// A 2D CUDA array on the current device. Copies share it, and so do its surfaces and textures.
class Array {
 public:
  Array(Extent extent, Format format, unsigned flags = cudaArraySurfaceLoadStore);

  /// Wraps an array that the caller keeps alive.
  static Array borrow(cudaArray_t array, Extent extent, Format format);

  [[nodiscard]] Extent extent() const { return extent_; }
  [[nodiscard]] Format format() const { return format_; }
  [[nodiscard]] cudaArray_t native() const { return array_.get(); }

 private:
  Array() = default;

  std::shared_ptr<cudaArray> array_;
  Extent extent_;
  Format format_{};
};

}  // namespace cugfx
