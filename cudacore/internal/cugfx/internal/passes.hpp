#pragma once

// The parts of the built-in passes that other layers use: a pass whose grid covers a domain, and the copy between one
// level of an image and linear memory.

#include <cugfx/detail/pass_data.hpp>
#include <cugfx/internal/cuda_support.hpp>
#include <cugfx/internal/description.hpp>
#include <cugfx/internal/storage.hpp>

namespace cugfx::detail {

/// Makes a pass with one block for each tile of the domain, so that its grid follows the domain's size. `shape` gives
/// the rest of the launch.
std::shared_ptr<PassData> make_covering_pass(std::string name, const Domain& domain, Launch shape, Extent tile);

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
