#pragma once

// Which device code each kernel of the program lives in. CUDA has no query for it, so cugfx listens as nvcc's
// start-up code tells the runtime. That is exact for any source file, even where two have kernels of one name.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <cugfx/internal/code_reader.hpp>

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
/// What the kernel's code does on a GPU of this architecture, as `CodeReader` takes it. Each kernel is read once.
std::shared_ptr<const KernelFacts> facts_of(const void* kernel, int architecture);

void note_binary(const void* handle, const void* wrapper);
void note_kernel(const void* handle, const void* kernel, const char* entry);
/// For code that is loaded at run time, and may be a bare cubin or PTX text. The kernel is its binary's handle too.
void note_loaded_kernel(const void* kernel, std::span<const std::byte> code, const char* entry);
void forget_binary(const void* handle);

}  // namespace cugfx::detail
