#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

#include <cugfx/device.hpp>
#include <cugfx/internal/external_storage.hpp>
#include <cugfx/internal/fail.hpp>

namespace cugfx::detail {

OsHandle::~OsHandle() {
  if (fd_ >= 0) close(fd_);
}

OsHandle OsHandle::duplicate(int fd, std::string_view object, int lowest) {
  const int copy = fcntl(fd, F_DUPFD_CLOEXEC, lowest);
  if (copy < 0) {
    fail(ErrorCode::invalid_argument, object, "cannot use the file descriptor ", fd, ": ",
         std::generic_category().message(errno));
  }
  return OsHandle(copy);
}

std::optional<std::uint64_t> inode_of(int fd) {
  struct stat status{};
  const bool is_own = fstat(fd, &status) == 0 && !S_ISCHR(status.st_mode) && status.st_size > 0;
  return is_own ? std::optional(status.st_ino ^ (std::uint64_t{status.st_dev} << 40U)) : std::nullopt;
}

CudaMemory import_memory(OsHandle handle, std::uint64_t size, bool dedicated, std::string_view name) {
  cudaExternalMemoryHandleDesc desc{};
  desc.type = cudaExternalMemoryHandleTypeOpaqueFd;
  desc.handle.fd = handle.get();
  desc.size = size;
  desc.flags = dedicated ? cudaExternalMemoryDedicated : 0;
  CudaMemory imported;
  check(cudaImportExternalMemory(imported.put(), &desc), "import its memory", name);
  handle.release();
  return imported;
}

CudaSemaphore import_timeline(OsHandle handle) {
  if (Device::current().attribute(cudaDevAttrTimelineSemaphoreInteropSupported) == 0)
    fail(ErrorCode::cuda, {}, "CUDA cannot import timeline semaphores on this device");
  cudaExternalSemaphoreHandleDesc desc{};
  desc.type = cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd;
  desc.handle.fd = handle.get();
  CudaSemaphore imported;
  check(cudaImportExternalSemaphore(imported.put(), &desc), "import a semaphore");
  handle.release();
  return imported;
}

}  // namespace cugfx::detail
