#pragma once

// The container in which nvcc embeds a file's device code: a header, then an entry for each architecture.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace cugfx::detail {

/// One form of a file's device code.
struct CodeImage {
  enum class Kind : std::uint8_t { ptx, cubin, other };
  enum class Compression : std::uint8_t { none, lz4, zstd };

  /// The text or the ELF file. It is empty if the entry is damaged.
  [[nodiscard]] std::string unpack() const;

  Kind kind = Kind::other;
  /// As in sm_90. It is 0 for code that came with no container.
  int architecture = 0;
  std::span<const std::byte> packed;
  Compression compression = Compression::none;
  std::size_t unpacked_size = 0;
  /// With its header.
  std::span<const std::byte> entry;
};

/// Empty if there is no fat binary at that address.
std::span<const std::byte> fat_binary_at(const void* address);
bool is_cubin(std::span<const std::byte> code);

/// The entries of a fat binary, or the one image that a bare cubin or PTX text is.
std::vector<CodeImage> images_in(std::span<const std::byte> code);

/// A fat binary with the PTX entries alone, or nothing if there are none. PTX text is kept, and a cubin is not.
std::vector<std::byte> keep_only_ptx(std::span<const std::byte> code);

}  // namespace cugfx::detail
