#pragma once

// The handles with which the operating system shares GPU memory and semaphores, and CUDA's imports of them.

#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/sharing.hpp>

namespace cugfx::detail {

/// Owns a file descriptor.
class OsHandle {
 public:
  explicit OsHandle(int fd) : fd_(fd) {}
  OsHandle(OsHandle&& other) noexcept : fd_(other.release()) {}
  OsHandle& operator=(OsHandle&&) = delete;
  ~OsHandle();

  /// Throws, naming `object`, if the descriptor is not open.
  static OsHandle duplicate(int fd, std::string_view object, int lowest = 0);

  [[nodiscard]] int get() const { return fd_; }
  /// An import owns the descriptor once it has succeeded, and only then.
  int release() { return std::exchange(fd_, -1); }

 private:
  int fd_;
};

/// The inode behind a descriptor, unless it is a device's.
std::optional<std::uint64_t> inode_of(int fd);

using CudaMemory = CudaOwner<cudaExternalMemory_t, cudaDestroyExternalMemory>;
using CudaSemaphore = CudaOwner<cudaExternalSemaphore_t, cudaDestroyExternalSemaphore>;

CudaMemory import_memory(OsHandle handle, std::uint64_t size, bool dedicated, std::string_view name);
CudaSemaphore import_timeline(OsHandle handle);

}  // namespace cugfx::detail
