#pragma once

#include <cugfx/detail/pass_data.hpp>
#include <cugfx/internal/description.hpp>
#include <cugfx/internal/storage.hpp>

namespace cugfx::detail {

/// In both, one side at least is an image, and the other may be a buffer.
void require_same_texels(const RawSlice& destination, const RawSlice& source);
std::shared_ptr<PassData> make_image_copy_pass(const RawSlice& destination, const RawSlice& source);

/// One level of an image's memory.
struct StoredLevel {
  Storage& storage;
  const Description& description;
  int index;
};

enum class Toward : std::uint8_t { image, linear };

/// Queues a copy between a level in CUDA's space and tightly packed device memory.
void copy_level(const StoredLevel& level, std::byte* linear, Toward toward, cudaStream_t stream);

}  // namespace cugfx::detail
