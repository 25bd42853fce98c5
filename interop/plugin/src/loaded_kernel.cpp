#include "loaded_kernel.hpp"

#include <elf.h>

#include <algorithm>
#include <cstring>

#include <cugfx/internal/device_code.hpp>
#include <cugfx/internal/teardown.hpp>

namespace cugfx::plugin {

namespace {

constexpr std::size_t largest_code = std::size_t{1} << 30U;

/// Throws if a binary is cut short. CUDA is given no size, and would read as far as the binary's header says.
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

/// Throws early for what is not device code. CUDA would take anything that is not a binary for PTX, and would find out
/// only when it is asked for a kernel.
void require_device_code(std::span<const std::byte> code, std::string_view entry) {
  const std::string_view text(reinterpret_cast<const char*>(code.data()), code.size());
  if (detail::is_cubin(code) || !detail::fat_binary_at(code.data()).empty()) return;
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    fail(ErrorCode::cuda, entry, "its code is UTF-16 text; save the PTX as UTF-8");
  if (!text.substr(0, text.find('\0')).contains(".version"))
    fail(ErrorCode::cuda, entry, "its code is not PTX, a cubin or a fat binary; compile it with nvcc -ptx");
}

void check_loading(cudaError_t status, Device device, std::string_view entry) {
  if (status == cudaSuccess) return;
  std::string action = "load its code";
  if (status == cudaErrorSymbolNotFound)
    action = "find it in the code; a C++ kernel needs its mangled name, or extern \"C\"";
  if (status == cudaErrorNoKernelImageForDevice)
    action = detail::text("run code that was built for another GPU; this one is sm_", detail::architecture_of(device));
  if (status == cudaErrorUnsupportedPtxVersion)
    action = "compile PTX that is newer than the driver; update the driver, or load a cubin";
  if (status == cudaErrorInvalidPtx)
    action = detail::text("compile its PTX, which has an error or is for a GPU newer than sm_",
                          detail::architecture_of(device));
  check(status, action, entry);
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
  require_device_code(code, entry_);
  code_ = terminated_copy(code);
  const DeviceScope scope(device_);
  check_loading(cudaLibraryLoadData(library_.put(), code_.data(), nullptr, nullptr, 0, nullptr, nullptr, 0), device,
                entry_);
  check_loading(cudaLibraryGetKernel(&kernel_, library_.get(), entry_.c_str()), device, entry_);
  cudaFuncAttributes attributes{};
  check_loading(cudaFuncGetAttributes(&attributes, kernel_), device, entry_);
  parameters_ = detail::kernel_parameters(kernel_, entry_);
  detail::note_loaded_kernel(kernel_, code_, entry_.c_str());
}

LoadedKernel::~LoadedKernel() {
  detail::forget_binary(kernel_);
  // CUDA does not promise that unloading waits for launches.
  detail::finish_before_clean_up(device_);
}

}  // namespace cugfx::plugin
