#pragma once

#include <cugfx/buffer.hpp>
#include <cugfx/image.hpp>

namespace cugfx {

namespace detail {
class MappingState;
}

/// One resource for `Context::map`. By default it is mapped with the access that it is shared with. `access` may narrow
/// that for this mapping, as CUDA's map flags do.
class MapEntry {
 public:
  MapEntry(const Handle& handle, std::optional<Access> access = {}) : handle_(handle), access_(access) {}

  [[nodiscard]] const Handle& handle() const { return handle_; }
  [[nodiscard]] std::optional<Access> access() const { return access_; }

 private:
  Handle handle_;
  std::optional<Access> access_;
};

/// One level of an image in linear memory, as rows of stored texels or compressed blocks with no padding. It owns
/// nothing, and is valid until its mapping ends.
struct LinearImage {
  void* data = nullptr;
  /// The distances in bytes from one row to the next, and from one slice to the next.
  std::size_t pitch = 0;
  std::size_t slice_pitch = 0;
  /// The size in texels. Layers and cube faces count as depth.
  Extent extent{};
  Format format{};
};

/// Holds shared resources for CUDA, so that you can launch kernels or call libraries on them yourself. It keeps them
/// alive, and gives them back to graphics when it is unmapped or destroyed. `Context::map` makes one.
///
///     {
///       auto mapped = gfx.map({color, {depth, cugfx::Access::read_only}}, stream);
///       denoise<<<grid, block, 0, stream>>>(mapped.surface(color), mapped.texture(depth));
///     }  // graphics has both images again
///
/// The views and handles that it returns belong to cugfx. Use them only in work that you queue on the mapping's stream
/// before the mapping ends. On the `host` executor they are views of host memory. Asking for a resource that is not in
/// the mapping throws `not_mapped`, and asking to write one that is mapped read-only throws `access_denied`.
///
/// A mapped resource cannot be run in a graph, resized or mapped again. One thread at a time may use a mapping and its
/// context.
class Mapping {
 public:
  /// This is for cugfx's internal use.
  explicit Mapping(std::unique_ptr<detail::MappingState> state);
  Mapping(Mapping&& other) noexcept;
  Mapping& operator=(Mapping&& other) noexcept;
  /// Ends the mapping. If handing the resources back fails, it logs the failure; call `unmap` to get an exception.
  ~Mapping();

  /// Gives the resources back to graphics, which sees all the work queued on the mapping's stream so far. The mapping
  /// ends even if this throws, and a second call does nothing.
  void unmap();

  [[nodiscard]] SurfaceView surface(const Image& image) const;
  [[nodiscard]] ConstSurfaceView const_surface(const Image& image) const;
  [[nodiscard]] TextureView texture(const Image& image, const Sampler& sampler = {}) const;
  /// Returns the CUDA array of the image's level. Throws `unreachable_memory` on the `host` executor, which has none.
  [[nodiscard]] cudaArray_t array(const Image& image) const;
  /// Returns the image's level in linear memory, for libraries that take a pointer. The level is copied into that
  /// memory unless it is mapped `write_discard`.
  ///
  /// Unless it is mapped `read_only`, the memory is copied back over the level when the mapping ends. From this call on
  /// you must then write the level only through that memory, and `surface` throws `access_denied` for it.
  [[nodiscard]] LinearImage linear(const Image& image) const;

  /// Returns a view of a mapped buffer or of a slice of it. If it is mapped read-only, pass `buffer.as_const()`.
  template <class T, int Rank>
  [[nodiscard]] View<T, Rank> view(const Slice<T, Rank>& buffer) const {
    return buffer.template typed_view<T, Rank>(space_of(buffer, !std::is_const_v<T>));
  }

 private:
  /// Returns the address space of the views. Throws if the resource is not in this mapping, or if it is to be written
  /// but is mapped read-only.
  [[nodiscard]] detail::Space space_of(const Handle& handle, bool writes) const;

  std::unique_ptr<detail::MappingState> state_;
};

}  // namespace cugfx
