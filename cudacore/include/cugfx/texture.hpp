#pragma once

#include <cugfx/array.hpp>
#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/texture_view.hpp>

namespace cugfx {

/// Owns a texture object and keeps its array alive. Fetches give floats, with sRGB decoded.
class Texture {
 public:
  explicit Texture(Array array, const Sampler& sampler = {});

  [[nodiscard]] TextureView view() const;
  [[nodiscard]] const Sampler& sampler() const { return sampler_; }
  [[nodiscard]] cudaTextureObject_t native() const { return texture_.get(); }

 private:
  Array array_;
  Sampler sampler_;
  detail::CudaOwner<cudaTextureObject_t, cudaDestroyTextureObject> texture_;
};

}  // namespace cugfx
