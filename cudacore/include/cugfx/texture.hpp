#pragma once

#include <cugfx/array.hpp>
#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/slice.hpp>
#include <cugfx/texture_view.hpp>

namespace cugfx {

/// The memory that a `Texture` reads: an array, a mip chain, or a 1D or pitched 2D slice of a buffer. It keeps that
/// memory alive. If a resize moves the buffer, the texture goes on reading the old memory.
class TextureSource {
 public:
  TextureSource(const Array& array);
  TextureSource(const MipmappedArray& chain);
  /// The slice must start at a multiple of the device's texture alignment, or this throws `invalid_argument`.
  template <class T, int Rank>
    requires(Rank == 1 || Rank == 2)
  TextureSource(const Slice<T, Rank>& slice, const TexelType& texel = TexelType::of<std::remove_const_t<T>>())
      : TextureSource(slice, Rank, texel) {}

  /// Returns CUDA's full description of the sampler for this source, as a starting point for `Texture::with`.
  /// Normalised and float formats are read as floats, with sRGB decoded. Integer and packed formats are read as their
  /// own type, unfiltered. A mip chain is filtered between its levels too.
  [[nodiscard]] cudaTextureDesc describe(const Sampler& sampler) const;

 private:
  friend class Texture;
  TextureSource(const detail::RawSlice& slice, int rank, const TexelType& texel);

  std::shared_ptr<const void> memory_;
  cudaResourceDesc resource_{};
  TexelType texel_;
  std::string name_;
  unsigned levels_ = 1;
  std::optional<ImageShape> shape_;
};

/// Owns a CUDA texture object, and keeps its memory alive. Copies share the object, which is destroyed with the last of
/// them. It converts to `cudaTextureObject_t`, so a kernel can take it directly.
class Texture {
 public:
  explicit Texture(const TextureSource& source, const Sampler& sampler = {});
  /// Makes a texture from CUDA's full sampler state. For an array or a mip chain, `view` may select some of its levels
  /// and layers, or read it in another format.
  static Texture with(const TextureSource& source, const cudaTextureDesc& state,
                      std::optional<cudaResourceViewDesc> view = {});

  [[nodiscard]] cudaResourceDesc resource_desc() const;
  [[nodiscard]] cudaTextureDesc texture_desc() const;
  /// Returns the resource view that the texture was made with, or nothing if it has none.
  [[nodiscard]] std::optional<cudaResourceViewDesc> view_desc() const;
  /// Returns a view that samples linear RGBA. The texture must have been made with a `Sampler`, from an array, a mip
  /// chain or a 2D slice whose texel type is a `Format`.
  [[nodiscard]] TextureView view() const;
  /// Returns the sampler that the texture was made with, or nothing if it came from `with`.
  [[nodiscard]] const std::optional<Sampler>& sampler() const { return sampler_; }

  [[nodiscard]] cudaTextureObject_t native() const { return texture_->get(); }
  operator cudaTextureObject_t() const { return native(); }

 private:
  using Owner = detail::CudaOwner<cudaTextureObject_t, cudaDestroyTextureObject>;
  Texture(TextureSource source, const cudaTextureDesc& state, const cudaResourceViewDesc* view);

  TextureSource source_;
  std::optional<Sampler> sampler_;
  bool has_view_;
  std::shared_ptr<Owner> texture_ = std::make_shared<Owner>();
};

}  // namespace cugfx
