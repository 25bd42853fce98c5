#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <memory>
#include <vector>

#include <cugfx/memory.hpp>
#include <cugfx/shape.hpp>

namespace cugfx {

/// The type of an array's texels. It is made from a cugfx `Format` or from any of CUDA's channel formats.
class TexelType {
 public:
  TexelType(Format format) : channels_(cuda_channels(format)), format_(format) {}
  TexelType(const cudaChannelFormatDesc& channels);

  /// Returns the texel type that matches `T`, which has 1, 2 or 4 channels of 8, 16 or 32-bit integers, `__half` or
  /// `float`. `uchar4` is taken as `Format::rgba8_unorm`.
  template <class T>
  static TexelType of() {
    if constexpr (std::is_same_v<T, __half>) return cudaCreateChannelDescHalf();
    if constexpr (std::is_same_v<T, __half2>) return cudaCreateChannelDescHalf2();
    return cudaCreateChannelDesc<T>();
  }

  [[nodiscard]] const cudaChannelFormatDesc& channels() const { return channels_; }
  /// Returns the matching `Format`, or nothing if cugfx has no format for these channels.
  [[nodiscard]] std::optional<Format> format() const { return format_; }
  /// Returns the size in bytes of one texel, or of one block if the format is compressed.
  [[nodiscard]] std::size_t size() const;

 private:
  cudaChannelFormatDesc channels_;
  std::optional<Format> format_;
};

/// Describes an `Array` or a `MipmappedArray`. The name appears in error messages.
struct ArrayDesc {
  ArrayKind kind = ArrayKind::plane;
  Extent extent{};
  TexelType texel = Format::rgba8_unorm;
  /// The number of layers, or 0 for an array that is not layered. A volume cannot have layers.
  std::size_t layers = 0;
  /// CUDA's `cudaArray...` flags. cugfx adds the layered and cube flags itself, from `layers` and `kind`.
  unsigned flags = cudaArraySurfaceLoadStore;
  std::string name = "array";
};

class ArraySlice;

/// A CUDA array on the current device, for code that works with CUDA's own objects. For an image that a graph orders
/// and that works on every executor, use `Image` instead.
///
/// Copies of an `Array` share one CUDA array, and so do its slices, surfaces and textures. The array is freed when the
/// last of them is destroyed, unless it was borrowed.
class Array {
 public:
  /// Allocates the array, and does not clear it. Throws `invalid_argument` if the extent is empty or does not suit the
  /// kind.
  explicit Array(const ArrayDesc& desc);
  /// Allocates a 2D array.
  Array(Extent extent, const TexelType& texel, unsigned flags = cudaArraySurfaceLoadStore)
      : Array(ArrayDesc{.extent = extent, .texel = texel, .flags = flags}) {}

  /// Takes ownership of an existing array, and frees it after its last use. If the call throws, the caller still owns
  /// the array. CUDA does not record whether an array holds sRGB or BGRA, so `format` may name the exact format.
  static Array adopt(cudaArray_t array, std::optional<Format> format = {});
  /// Wraps an existing array as `adopt` does, but never frees it. The caller must keep it alive while it is in use.
  static Array borrow(cudaArray_t array, std::optional<Format> format = {});

  [[nodiscard]] const ArrayDesc& desc() const { return desc_; }
  [[nodiscard]] Extent extent() const { return desc_.extent; }
  [[nodiscard]] const TexelType& texel() const { return desc_.texel; }
  /// Returns all of the array's CUDA flags, including the layered and cube flags.
  [[nodiscard]] unsigned flags() const { return desc_.flags; }
  [[nodiscard]] cudaArray_t native() const { return array_.get(); }

  /// These three name a part of the array for `copy`, and throw `out_of_range` if the array has no such part. Layers
  /// and cube faces count as slices in z, with six faces to a layer.
  [[nodiscard]] ArraySlice slice(Offset offset, Extent size) const;
  [[nodiscard]] ArraySlice layer(std::size_t index) const;
  [[nodiscard]] ArraySlice face(cudaGraphicsCubeFace which, std::size_t layer = 0) const;

 private:
  friend class MipmappedArray;
  Array(std::shared_ptr<cudaArray> array, std::optional<Format> format, std::string name);

  std::shared_ptr<cudaArray> array_;
  ArrayDesc desc_;
};

/// A box of texels in an array, for use as one side of a `copy`. It keeps the array alive. An `Array` converts to a
/// slice that covers all of it.
class ArraySlice {
 public:
  ArraySlice(const Array& array);
  /// Throws `out_of_range` unless the box lies inside the array.
  ArraySlice(const Array& array, const Box& box);

  [[nodiscard]] const Array& array() const { return array_; }
  [[nodiscard]] const Box& box() const { return box_; }

 private:
  Array array_;
  Box box_;
};

/// A CUDA mipmapped array on the current device. Copies share one mip chain, and so do its levels and textures. The
/// chain is freed when the last of them is destroyed, unless it was borrowed.
class MipmappedArray {
 public:
  /// Allocates `levels` mip levels or, if no count is given, every level down to one texel.
  explicit MipmappedArray(const ArrayDesc& desc, std::optional<unsigned> levels = {});

  /// These wrap an existing chain. As with `Array`, `adopt` takes ownership of it and `borrow` does not.
  static MipmappedArray adopt(cudaMipmappedArray_t chain, std::optional<Format> format = {});
  static MipmappedArray borrow(cudaMipmappedArray_t chain, std::optional<Format> format = {});

  [[nodiscard]] unsigned level_count() const { return static_cast<unsigned>(levels_.size()); }
  /// Returns one level as an array that keeps the whole chain alive. Throws `out_of_range` if there is no such level.
  [[nodiscard]] Array level(unsigned index) const;
  [[nodiscard]] cudaMipmappedArray_t native() const { return chain_.get(); }

 private:
  MipmappedArray() = default;
  void find_levels(std::optional<Format> format, const std::string& name);

  std::shared_ptr<cudaMipmappedArray> chain_;
  std::vector<Array> levels_;
};

}  // namespace cugfx
