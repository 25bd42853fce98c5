#pragma once

// Launches with enough blocks for an extent, where each covers a tile.

#include <cugfx/detail/pass_data.hpp>
#include <cugfx/internal/cuda_support.hpp>
#include <cugfx/internal/description.hpp>
#include <cugfx/internal/storage.hpp>

namespace cugfx::detail {

/// Its grid follows the domain.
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
