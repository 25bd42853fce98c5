// CUDA knows only what all processes use together. The driver's management library knows each one's share. Its header
// is a separate package, so the few declarations that are needed stand here.

#include "device_memory.hpp"

#include <unistd.h>

#include <algorithm>
#include <span>

#include <cugfx/error.hpp>
#include <cugfx/internal/system_library.hpp>

namespace cugfx::testing {

namespace {

/// This has the layout of `nvmlProcessInfo_t`.
struct ProcessUse {
  unsigned pid;
  unsigned long long bytes;
  unsigned gpu_instance;
  unsigned compute_instance;
};

std::vector<ProcessUse> processes_on(Device device) {
  static const detail::SystemLibrary nvml("libnvidia-ml.so.1", ErrorCode::cuda);
  static const bool ready = nvml.find<int (*)()>("nvmlInit_v2")() == 0;
  std::array<char, 32> address{};
  check(cudaDeviceGetPCIBusId(address.data(), address.size(), device.ordinal()), "query the device's address");
  void* handle = nullptr;
  std::vector<ProcessUse> processes(4096);
  auto count = static_cast<unsigned>(processes.size());
  const bool listed =
      ready &&
      nvml.find<int (*)(const char*, void**)>("nvmlDeviceGetHandleByPciBusId_v2")(address.data(), &handle) == 0 &&
      nvml.find<int (*)(void*, unsigned*, ProcessUse*)>("nvmlDeviceGetComputeRunningProcesses_v3")(
          handle, &count, processes.data()) == 0;
  processes.resize(listed ? count : 0);
  return processes;
}

}  // namespace

std::optional<std::size_t> memory_of_this_process(Device device) {
  std::vector<ProcessUse> processes;
  try {
    processes = processes_on(device);
  } catch (const Error&) {
    // A container may be given the driver without that library.
    return std::nullopt;
  }
  auto own = std::ranges::find(processes, static_cast<unsigned>(getpid()), &ProcessUse::pid);
  // In a container the driver may go by the host's process numbers.
  if (processes.size() == 1) own = processes.begin();
  constexpr unsigned long long not_available = ~0ULL;
  return own != processes.end() && own->bytes != not_available ? std::optional<std::size_t>(own->bytes) : std::nullopt;
}

}  // namespace cugfx::testing
