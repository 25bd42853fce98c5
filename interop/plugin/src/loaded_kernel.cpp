#include "loaded_kernel.hpp"

#include <elf.h>

#include <algorithm>
#include <cstring>

#include "fat_binary.hpp"
#include "kernel_registry.hpp"
#include "stall.hpp"

namespace cugfx::plugin {

namespace {

constexpr std::size_t largest_code = std::size_t{1} << 30U;

/// CUDA takes no size, and reads as far as a binary's header says.
void require_whole(std::span<const std::byte> code, std::string_view entry) {
  if (code.size() > largest_code) fail(ErrorCode::too_large, entry, "its code has more than 1 GiB");
  Elf64_Ehdr elf{};
  if (code.size() < sizeof elf)
    fail(ErrorCode::invalid_argument, entry, code.size(), " bytes are too few for a kernel");
  std::memcpy(&elf, code.data(), sizeof elf);
  std::size_t stated = detail::fat_binary_at(code.data()).size();
  if (detail::is_cubin(code)) {
    stated = std::max(elf.e_shoff + (std::size_t{elf.e_shnum} * elf.e_shentsize),
                      elf.e_phoff + (std::size_t{elf.e_phnum} * elf.e_phentsize));
  }
  if (stated > code.size())
    fail(ErrorCode::invalid_argument, entry, "its code is cut short, at ", code.size(), " of ", stated, " bytes");
}

std::vector<std::byte> terminated_copy(std::span<const std::byte> code) {
  // Editors on Windows start text with a byte-order mark.
  if (std::memcmp(code.data(), "\xEF\xBB\xBF", 3) == 0) code = code.subspan(3);
  std::vector<std::byte> copy(code.size() + 1);
  std::ranges::copy(code, copy.begin());
  return copy;
}

}  // namespace

LoadedKernel::LoadedKernel(Device device, std::span<const std::byte> code, std::string entry)
    : device_(device), entry_(std::move(entry)) {
  require_whole(code, entry_);
  code_ = terminated_copy(code);
  const DeviceScope scope(device_);
  check(cudaLibraryLoadData(library_.put(), code_.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "load its code, which must be PTX, a cubin or a fat binary for this GPU", entry_);
  check(cudaLibraryGetKernel(&kernel_, library_.get(), entry_.c_str()),
        "find it in the code; a C++ kernel needs its mangled name, or extern \"C\"", entry_);
  parameters_ = detail::kernel_parameters(kernel_, entry_);
  detail::note_loaded_kernel(kernel_, code_, entry_.c_str());
}

LoadedKernel::~LoadedKernel() {
  detail::forget_binary(kernel_);
  // CUDA does not promise that unloading waits for launches.
  detail::finish_before_clean_up(device_);
}

}  // namespace cugfx::plugin
