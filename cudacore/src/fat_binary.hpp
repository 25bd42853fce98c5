#pragma once

// The container in which nvcc embeds a file's device code: a header, then an entry for each architecture.

#include <cstddef>
#include <span>
#include <vector>

namespace cugfx::detail {

/// Empty if there is no fat binary at that address.
std::span<const std::byte> fat_binary_at(const void* address);

bool is_cubin(std::span<const std::byte> code);

/// A fat binary with the PTX entries alone, or nothing if there are none. PTX text is kept, and a cubin is not.
std::vector<std::byte> keep_only_ptx(std::span<const std::byte> fat_binary);

}  // namespace cugfx::detail
