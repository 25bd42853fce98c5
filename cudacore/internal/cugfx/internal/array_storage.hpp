#pragma once

#include <optional>
#include <vector>

#include <cugfx/internal/storage.hpp>
#include <cugfx/surface.hpp>
#include <cugfx/texture.hpp>

namespace cugfx::detail {

/// A CUDA mip chain with its surfaces and textures, each made once. The GPU must be done with it when it ends.
class ArrayStorage : public Storage {
 public:
  /// The chain may have more levels than the image.
  ArrayStorage(MipmappedArray chain, int levels)
      : chain_(std::move(chain)), surfaces_(static_cast<std::size_t>(levels)) {}

  cudaSurfaceObject_t surface(Space space, int level) override;
  cudaTextureObject_t texture(Space space, const Sampler& sampler, std::optional<int> level) override;
  cudaArray_t array(int level) override { return level_array(level).native(); }

  [[nodiscard]] const MipmappedArray& chain() const { return chain_; }

 private:
  struct KnownTexture {
    Sampler sampler;
    std::optional<int> level;
    Texture texture;
  };

  [[nodiscard]] Array level_array(int level) const { return chain_.level(static_cast<unsigned>(level)); }

  MipmappedArray chain_;
  std::vector<std::optional<Surface>> surfaces_;
  std::vector<KnownTexture> textures_;
};

}  // namespace cugfx::detail
