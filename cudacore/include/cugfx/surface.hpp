#pragma once

#include <cugfx/array.hpp>
#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/surface_view.hpp>

namespace cugfx {

/// Owns a surface object and keeps its array alive.
class Surface {
 public:
  explicit Surface(Array array);

  [[nodiscard]] SurfaceView view() const;
  [[nodiscard]] cudaSurfaceObject_t native() const { return surface_.get(); }

 private:
  Array array_;
  detail::CudaOwner<cudaSurfaceObject_t, cudaDestroySurfaceObject> surface_;
};

}  // namespace cugfx
