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

struct ImageDesc {
  Extent extent{};
  Format format = Format::rgba8_unorm;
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

/// A 2D image, zeroed at first. Texel (0, 0) is the first in memory on every API.
/// The constructor makes a plain CUDA array; `Runner::working_image` suits every executor.
class Image : public Handle {
 public:
  Image() = default;
  explicit Image(const ImageDesc& desc);
  explicit Image(std::shared_ptr<detail::Resource> resource) : Handle(std::move(resource)) {}

  Image(Image&&) noexcept = default;
  Image& operator=(Image&&) noexcept = default;

  [[nodiscard]] Extent extent() const;
  [[nodiscard]] Format format() const;

  /// A new size gives new, zeroed memory; graphs follow by themselves. Passes that use an image with
  /// no texels are skipped.
  void resize(Extent extent);

  [[nodiscard]] SurfaceArg surface() const { return {*this, true}; }
  [[nodiscard]] SurfaceArg const_surface() const { return {*this, false}; }
  [[nodiscard]] TextureArg texture(const Sampler& sampler = {}) const { return {*this, sampler}; }

  /// These copy tightly packed rows of stored texels, after the work already queued, and wait.
  void upload(std::span<const std::byte> texels) const;
  [[nodiscard]] std::vector<std::byte> download() const;
};

/// An image that may be pointed at another of the same format between runs.
template <>
class Param<Image> : public Image {
 public:
  explicit Param(const Image& initial) { select(initial.resource()); }

  void set(const Image& image);
};

}  // namespace cugfx
