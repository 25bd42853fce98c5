#pragma once

#include <optional>
#include <vector>

#include <cugfx/surface.hpp>
#include <cugfx/texture.hpp>

#include "storage.hpp"

namespace cugfx::detail {

/// A CUDA array with its surface and textures, each made once. The GPU must be done with it when it ends.
class ArrayStorage : public Storage {
 public:
  explicit ArrayStorage(Array array) : array_(std::move(array)) {}

  cudaSurfaceObject_t surface(Space /*space*/) override {
    if (!surface_) surface_.emplace(array_);
    return surface_->native();
  }

  cudaTextureObject_t texture(Space /*space*/, const Sampler& sampler) override {
    for (const Texture& texture : textures_) {
      if (texture.sampler() == sampler) return texture.native();
    }
    return textures_.emplace_back(array_, sampler).native();
  }

  cudaArray_t array() override { return array_.native(); }

 private:
  Array array_;
  std::optional<Surface> surface_;
  std::vector<Texture> textures_;
};

}  // namespace cugfx::detail
