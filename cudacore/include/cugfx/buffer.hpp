#pragma once

#include <cugfx/slice.hpp>

namespace cugfx {

/// Linear memory, zeroed at first. Rows of a 2D buffer start on 128-byte boundaries.
/// The constructor makes a plain CUDA allocation; `Runner::working_buffer` suits every executor.
template <class T, int Rank = 1>
class Buffer : public Slice<T, Rank> {
 public:
  Buffer() = default;
  explicit Buffer(Extent extent, std::string name = "buffer")
      : Buffer(detail::make_buffer(detail::cuda_origin(), {extent, Rank, sizeof(T)}, std::move(name))) {}
  explicit Buffer(std::shared_ptr<detail::Resource> resource) : Slice<T, Rank>(detail::RawSlice(std::move(resource))) {}

  Buffer(Buffer&&) noexcept = default;
  Buffer& operator=(Buffer&&) noexcept = default;

  /// Elements keep their coordinates, and new ones are zero. Graphs follow by themselves.
  void resize(Extent extent) { this->resize_keeping_contents(extent); }
};

template <class T>
using Buffer2D = Buffer<T, 2>;

}  // namespace cugfx
