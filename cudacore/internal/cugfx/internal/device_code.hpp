#pragma once

// Which device code each kernel of the program lives in. CUDA has no query for it, so cugfx listens as nvcc's
// start-up code tells the runtime. That is exact for any source file, even where two have kernels of one name.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <cugfx/detail/pass_data.hpp>
#include <cugfx/device.hpp>
#include <cugfx/internal/result.hpp>

namespace cugfx::detail {

struct DeviceCode {
  /// Differs for each binary that was ever loaded.
  std::uint64_t binary_id;
  std::span<const std::byte> fat_binary;
  const char* entry;
  /// It was linked into the program, so the host can name its variables.
  bool linked = true;
};

std::optional<DeviceCode> find_device_code(const void* kernel);
bool is_loaded(std::uint64_t binary_id);
/// The kernel's name as the source code spells it, for messages.
std::string kernel_name(const void* kernel, int architecture);

/// For code that is loaded at run time, and may be a bare cubin or PTX text. The kernel is its binary's handle too.
void note_loaded_kernel(const void* kernel, std::span<const std::byte> code, const char* entry);
void forget_binary(const void* handle);

// The container in which nvcc embeds a file's device code: a header, then an entry for each architecture.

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

// Whether a pass touches only what it declares, by the evidence of its arguments and its code. Each function takes the
// GPU's architecture, as `CodeReader` does.

/// Whether the pass can be shown to touch nothing but its `uses`. A refusal says how to change that.
Verdict stays_within_uses(const PassData& pass, int architecture);

/// Whether the pass can be shown to leave no address in a buffer, where it would mean nothing to another executor.
Verdict stores_no_address(const PassData& pass, int architecture);

/// Whether it may use `__ldg` or the like on its arguments. The compiler is free to move such a load to the kernel's
/// very start.
bool may_read_as_constant(const PassData& pass, int architecture);

}  // namespace cugfx::detail
