#pragma once

#include <cugfx/buffer.hpp>
#include <cugfx/image.hpp>

namespace cugfx {

namespace detail {
class MappingState;
}

/// A resource to map and, optionally, a narrower access than it is shared with: CUDA's map flag.
class MapEntry {
 public:
  MapEntry(const Handle& handle, std::optional<Access> access = {}) : handle_(handle), access_(access) {}

  [[nodiscard]] const Handle& handle() const { return handle_; }
  [[nodiscard]] std::optional<Access> access() const { return access_; }

 private:
  Handle handle_;
  std::optional<Access> access_;
};

/// One level of an image as rows of stored texels, or of blocks, with no padding.
struct LinearImage {
  void* data = nullptr;
  /// Bytes from one row to the next, and from one slice to the next.
  std::size_t pitch = 0;
  std::size_t slice_pitch = 0;
  /// Layers and faces count as depth.
  Extent extent{};
  Format format{};
};

/// Holds resources for CUDA, and gives them back to graphics when it ends. Its views are for work queued on
/// the mapping's stream until then. On the `host` executor they are host views.
class Mapping {
 public:
  /// For cugfx's own layers.
  explicit Mapping(std::unique_ptr<detail::MappingState> state);
  Mapping(Mapping&& other) noexcept;
  Mapping& operator=(Mapping&& other) noexcept;
  /// Logs a failure to hand back. Call `unmap` to get it as an exception.
  ~Mapping();

  void unmap();

  [[nodiscard]] SurfaceView surface(const Image& image) const;
  [[nodiscard]] ConstSurfaceView const_surface(const Image& image) const;
  [[nodiscard]] TextureView texture(const Image& image, const Sampler& sampler = {}) const;
  /// The `host` executor has no arrays.
  [[nodiscard]] cudaArray_t array(const Image& image) const;
  /// For libraries that take a pointer. The level is copied there unless it is mapped `write_discard`. Unless it is
  /// mapped `read_only` it is copied back at the end, so from this call on the level is written through the rows
  /// alone, and `surface` is refused.
  [[nodiscard]] LinearImage linear(const Image& image) const;

  /// A read-only mapping needs `buffer.as_const()`.
  template <class T, int Rank>
  [[nodiscard]] View<T, Rank> view(const Slice<T, Rank>& buffer) const {
    return buffer.template typed_view<T, Rank>(space_of(buffer, !std::is_const_v<T>));
  }

 private:
  /// Refuses a resource that this does not hold, or holds read-only when it is to be written.
  [[nodiscard]] detail::Space space_of(const Handle& handle, bool writes) const;

  std::unique_ptr<detail::MappingState> state_;
};

}  // namespace cugfx
