#pragma once

#include <cugfx/internal/route.hpp>

namespace cugfx::detail {

/// A link whose kernels work on other memory than the graphics object's.
class StagedStorage : public SharedStorage {
 public:
  using SharedStorage::SharedStorage;

  [[nodiscard]] bool staged() const final { return true; }

  std::byte* address(Space space) final { return twin().address(space); }
  cudaSurfaceObject_t surface(Space space, int level) final { return twin().surface(space, level); }
  cudaTextureObject_t texture(Space space, const Sampler& sampler, std::optional<int> level) final {
    return twin().texture(space, sampler, level);
  }
  cudaArray_t array(int level) final { return twin().array(level); }

 private:
  virtual Storage& twin() = 0;
};

}  // namespace cugfx::detail
