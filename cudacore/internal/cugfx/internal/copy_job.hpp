#pragma once

// Copies that CUDA's copy engines make: to and from the host, arrays, symbols and memory that cugfx does not own.

#include <cugfx/copy_end.hpp>
#include <cugfx/internal/description.hpp>
#include <cugfx/internal/storage.hpp>

namespace cugfx::detail {

struct CopyJob {
  /// Throws unless the two sides have the same size. `name` is for that message.
  CopyJob(const CopySite& destination, const CopySite& source, std::string_view name);

  [[nodiscard]] bool empty() const { return parms.extent.width == 0; }
  /// One run of bytes, which is the only kind that an instantiated graph can change.
  [[nodiscard]] bool flat() const;

  /// Queued on the stream in CUDA's space, and done at once in the host's.
  void run(Space space, cudaStream_t stream, std::string_view name) const;

  /// Whether it moves the same bytes of the same allocations.
  [[nodiscard]] bool same_as(const CopyJob& other) const;

  cudaMemcpy3DParms parms{};
  std::array<std::uint64_t, 2> serials;
};

/// A box that starts on a block, if the texels are compressed.
CopySite site_of(cudaArray_t array, const TexelType& texel, const Box& box);
/// A box of a buffer, or whole rows of one level of an image.
CopySite site_of(Storage& storage, const Description& description, const Box& box, Space space, int level = 0);

}  // namespace cugfx::detail
