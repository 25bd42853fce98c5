#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <memory>
#include <vector>

#include <cugfx/memory.hpp>
#include <cugfx/shape.hpp>

namespace cugfx {

/// What an array's texels are: a row of the format table, or any of CUDA's channel formats.
class TexelType {
 public:
  TexelType(Format format) : channels_(cuda_channels(format)), format_(format) {}
  TexelType(const cudaChannelFormatDesc& channels);

  /// For 1, 2 or 4 channels of 8, 16 or 32-bit integers, `__half` or `float`.
  template <class T>
  static TexelType of() {
    if constexpr (std::is_same_v<T, __half>) return cudaCreateChannelDescHalf();
    if constexpr (std::is_same_v<T, __half2>) return cudaCreateChannelDescHalf2();
    return cudaCreateChannelDesc<T>();
  }

  [[nodiscard]] const cudaChannelFormatDesc& channels() const { return channels_; }
  /// The row of the format table, if it has one.
  [[nodiscard]] std::optional<Format> format() const { return format_; }
  /// Of a texel, or of a block of a compressed format.
  [[nodiscard]] std::size_t size() const;

 private:
  cudaChannelFormatDesc channels_;
  std::optional<Format> format_;
};

struct ArrayDesc {
  ArrayKind kind = ArrayKind::plane;
  Extent extent{};
  TexelType texel = Format::rgba8_unorm;
  /// 0 for an array that is not layered. A volume has no layers.
  std::size_t layers = 0;
  /// The layered and cube flags follow from the fields above.
  unsigned flags = cudaArraySurfaceLoadStore;
  std::string name = "array";
};

class ArraySlice;

/// A CUDA array on the current device. Copies share it, and so do its slices, surfaces and textures.
class Array {
 public:
  explicit Array(const ArrayDesc& desc);
  /// 2D.
  Array(Extent extent, const TexelType& texel, unsigned flags = cudaArraySurfaceLoadStore)
      : Array(ArrayDesc{.extent = extent, .texel = texel, .flags = flags}) {}

  /// `adopt` frees the array after its last use; `borrow` leaves that to the caller. CUDA does not know sRGB or
  /// BGRA, so `format` may say which format of the table it is.
  static Array adopt(cudaArray_t array, std::optional<Format> format = {});
  static Array borrow(cudaArray_t array, std::optional<Format> format = {});

  [[nodiscard]] const ArrayDesc& desc() const { return desc_; }
  [[nodiscard]] Extent extent() const { return desc_.extent; }
  [[nodiscard]] const TexelType& texel() const { return desc_.texel; }
  /// All of CUDA's flags, layered and cube among them.
  [[nodiscard]] unsigned flags() const { return desc_.flags; }
  [[nodiscard]] cudaArray_t native() const { return array_.get(); }

  /// Layers and faces count as slices in z, six faces to a layer.
  [[nodiscard]] ArraySlice slice(Offset offset, Extent size) const;
  [[nodiscard]] ArraySlice layer(std::size_t index) const;
  [[nodiscard]] ArraySlice face(cudaGraphicsCubeFace which, std::size_t layer = 0) const;

 private:
  friend class MipmappedArray;
  Array(std::shared_ptr<cudaArray> array, std::optional<Format> format, std::string name);

  std::shared_ptr<cudaArray> array_;
  ArrayDesc desc_;
};

/// A box of an array, as `copy` takes it. An array converts to all of itself.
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

/// A mip chain. Copies share it, and so do its levels and textures.
class MipmappedArray {
 public:
  /// With no count, every level down to one texel.
  explicit MipmappedArray(const ArrayDesc& desc, std::optional<unsigned> levels = {});

  static MipmappedArray adopt(cudaMipmappedArray_t chain, std::optional<Format> format = {});
  static MipmappedArray borrow(cudaMipmappedArray_t chain, std::optional<Format> format = {});

  [[nodiscard]] unsigned level_count() const { return static_cast<unsigned>(levels_.size()); }
  [[nodiscard]] Array level(unsigned index) const;
  [[nodiscard]] cudaMipmappedArray_t native() const { return chain_.get(); }

 private:
  MipmappedArray() = default;
  void find_levels(std::optional<Format> format, const std::string& name);

  std::shared_ptr<cudaMipmappedArray> chain_;
  std::vector<Array> levels_;
};

}  // namespace cugfx
