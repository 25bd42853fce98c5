#include <cugfx/internal/array_storage.hpp>

namespace cugfx::detail {

cudaSurfaceObject_t ArrayStorage::surface(Space /*space*/, int level) {
  std::optional<Surface>& surface = surfaces_.at(static_cast<std::size_t>(level));
  return surface ? surface->native() : surface.emplace(level_array(level)).native();
}

cudaTextureObject_t ArrayStorage::texture(Space /*space*/, const Sampler& sampler, std::optional<int> level) {
  for (const KnownTexture& known : textures_) {
    if (known.sampler == sampler && known.level == level) return known.texture.native();
  }
  const TextureSource source = level ? TextureSource(level_array(*level)) : TextureSource(chain_);
  cudaTextureDesc state = source.describe(sampler);
  if (!level) state.maxMipmapLevelClamp = static_cast<float>(surfaces_.size() - 1);
  textures_.push_back({sampler, level, Texture::with(source, state)});
  return textures_.back().texture.native();
}

}  // namespace cugfx::detail
