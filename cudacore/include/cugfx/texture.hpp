#pragma once

#include <cugfx/array.hpp>
#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/slice.hpp>
#include <cugfx/texture_view.hpp>

namespace cugfx {

/// The memory behind a texture, which it keeps alive: an array, a mip chain, or a 1D or pitched 2D slice.
/// A slice's memory stays even if its buffer moves on.
class TextureSource {
 public:
  TextureSource(const Array& array);
  TextureSource(const MipmappedArray& chain);
  template <class T, int Rank>
    requires(Rank == 1 || Rank == 2)
  TextureSource(const Slice<T, Rank>& slice, const TexelType& texel = TexelType::of<std::remove_const_t<T>>())
      : TextureSource(slice, Rank, texel) {}

  /// The sampler as CUDA's full description. Normalised and float formats give floats, with sRGB decoded.
  /// Integer and packed ones give their own type, unfiltered. A mip chain is filtered between levels too.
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

/// A texture object. Copies share it. It converts to `cudaTextureObject_t`.
class Texture {
 public:
  explicit Texture(const TextureSource& source, const Sampler& sampler = {});
  /// With full sampler state and, for an array or mip chain, a view of some of its levels and layers or of another
  /// format.
  static Texture with(const TextureSource& source, const cudaTextureDesc& state,
                      std::optional<cudaResourceViewDesc> view = {});

  [[nodiscard]] cudaResourceDesc resource_desc() const;
  [[nodiscard]] cudaTextureDesc texture_desc() const;
  [[nodiscard]] std::optional<cudaResourceViewDesc> view_desc() const;
  /// For an array, mip chain or 2D slice with a format of the table, made with a `Sampler`.
  [[nodiscard]] TextureView view() const;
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
