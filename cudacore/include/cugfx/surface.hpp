#pragma once

#include <cugfx/array.hpp>
#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/surface_view.hpp>

namespace cugfx {

/// A surface object on an array of any kind, which it keeps alive. Copies share it. It converts to
/// `cudaSurfaceObject_t`.
class Surface {
 public:
  explicit Surface(Array array);

  [[nodiscard]] const Array& array() const { return array_; }
  [[nodiscard]] cudaResourceDesc resource_desc() const;
  /// For an array with a format of the table.
  [[nodiscard]] SurfaceView view() const;

  [[nodiscard]] cudaSurfaceObject_t native() const { return surface_->get(); }
  operator cudaSurfaceObject_t() const { return native(); }

 private:
  using Owner = detail::CudaOwner<cudaSurfaceObject_t, cudaDestroySurfaceObject>;

  Array array_;
  std::shared_ptr<Owner> surface_ = std::make_shared<Owner>();
};

}  // namespace cugfx
