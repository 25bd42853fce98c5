#pragma once

#include <cugfx/array.hpp>
#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/surface_view.hpp>

namespace cugfx {

/// Owns a CUDA surface object on an array of any kind, and keeps that array alive. Copies share the object, which is
/// destroyed with the last of them. It converts to `cudaSurfaceObject_t`, so a kernel can take it directly.
class Surface {
 public:
  /// The array must have the flag `cudaArraySurfaceLoadStore`.
  explicit Surface(Array array);

  [[nodiscard]] const Array& array() const { return array_; }
  [[nodiscard]] cudaResourceDesc resource_desc() const;
  /// Returns a view that converts texels to and from linear RGBA. The array's texel type must be a `Format`.
  [[nodiscard]] SurfaceView view() const;

  [[nodiscard]] cudaSurfaceObject_t native() const { return surface_->get(); }
  operator cudaSurfaceObject_t() const { return native(); }

 private:
  using Owner = detail::CudaOwner<cudaSurfaceObject_t, cudaDestroySurfaceObject>;

  Array array_;
  std::shared_ptr<Owner> surface_ = std::make_shared<Owner>();
};

}  // namespace cugfx
