#pragma once

#include <span>
#include <vector>

#include <cugfx/extent.hpp>
#include <cugfx/handle.hpp>
#include <cugfx/memory.hpp>
#include <cugfx/param.hpp>
#include <cugfx/surface_view.hpp>
#include <cugfx/texture_view.hpp>

namespace cugfx {

/// The longest side of any image. A device or graphics API may allow less.
inline constexpr std::size_t max_image_side = 65536;
inline constexpr int max_image_layers = 8192;

/// As `ImageDesc::levels`, a mip chain down to one texel at any size.
inline constexpr int all_levels = 17;

struct ImageDesc {
  Extent extent{};
  Format format = Format::rgba8_unorm;
  ArrayKind kind = ArrayKind::plane;
  /// 0 for an image that is not layered. A volume has no layers.
  int layers = 0;
  /// An image that is too small for this many mip levels has as many as it can.
  int levels = 1;
  std::string name = "image";
};

/// An image as the argument for a `SurfaceView`, `ConstSurfaceView` or `cudaSurfaceObject_t`.
class SurfaceArg : public Handle {
 public:
  SurfaceArg(const Handle& image, bool writes) : Handle(image), writes_(writes) {}

  [[nodiscard]] bool writes() const { return writes_; }
  [[nodiscard]] SurfaceView resolve(detail::Space space) const;

 private:
  bool writes_;
};

/// An image as the argument for a `TextureView` or `cudaTextureObject_t`.
class TextureArg : public Handle {
 public:
  TextureArg(const Handle& image, const Sampler& sampler);

  [[nodiscard]] TextureView resolve(detail::Space space) const;

 private:
  Sampler sampler_;
};

/// An image, zeroed at first. Texel (0, 0) is the first in memory on every API. As a texture it is its whole mip
/// chain, and for any other use its first level.
/// The constructor makes a plain CUDA array; `Runner::working_image` suits every executor.
class Image : public Handle {
 public:
  Image() = default;
  explicit Image(const ImageDesc& desc);
  explicit Image(std::shared_ptr<detail::Resource> resource) : Handle(std::move(resource)) {}

  Image(Image&&) noexcept = default;
  Image& operator=(Image&&) noexcept = default;

  /// Of the whole image.
  [[nodiscard]] ImageDesc desc() const;
  /// Only a volume has a depth.
  [[nodiscard]] __host__ __device__ Extent extent() const { CUGFX_HOST_ONLY(present_extent()); }
  [[nodiscard]] Format format() const;
  /// A volume's depth, or else the layers and faces, six faces to a layer.
  [[nodiscard]] int slice_count() const;
  /// At its present size.
  [[nodiscard]] int level_count() const;

  /// Parts of the image, for any pass. They keep it alive and follow its size. A level that the image is too small
  /// for has no texels. A part of a part is counted within it, so `slice(3).slice(0)` is slice 3.
  [[nodiscard]] Image level(int index) const;
  [[nodiscard]] Image slice(int z) const;

  /// A new size gives new, zeroed memory; graphs follow by themselves. Passes that use an image with
  /// no texels are skipped.
  void resize(Extent extent);

  [[nodiscard]] SurfaceArg surface() const { return {*this, true}; }
  [[nodiscard]] SurfaceArg const_surface() const { return {*this, false}; }
  [[nodiscard]] TextureArg texture(const Sampler& sampler = {}) const { return {*this, sampler}; }

  /// These copy tightly packed rows of stored texels or blocks, after the work already queued, and wait.
  void upload(std::span<const std::byte> texels) const;
  [[nodiscard]] std::vector<std::byte> download() const;

 private:
  [[nodiscard]] Extent present_extent() const;
  Image(const Handle& whole, detail::ImagePart part) : Handle(whole) { narrow_to(part); }
};

/// An image that may be pointed at another of the same format between runs.
template <>
class Param<Image> : public Image {
 public:
  explicit Param(const Image& initial) { select(initial.resource(), {}, initial.part()); }

  void set(const Image& image);
};

}  // namespace cugfx
