#include <unistd.h>

#include <map>
#include <mutex>

#include <cugfx/internal/teardown.hpp>

#include "cuda/cuda_context.hpp"

namespace cugfx::detail {

namespace {

constexpr std::size_t most_bytes_gathered = std::size_t{256} << 20U;
constexpr std::size_t most_blocks_gathered = 1024;

struct Gathered {
  std::vector<void*> blocks;
  std::size_t bytes = 0;
};

struct Unfreed {
  std::mutex mutex;
  std::map<int, Gathered> by_device;
};

/// This is never destroyed, because resources may be dropped after every static object.
Unfreed& unfreed() {
  static auto& instance = *new Unfreed;
  return instance;
}

/// `cudaDeviceSynchronize` fails while any thread captures a stream, and spoils that capture. Freeing waits for every
/// stream too, but passes over those that are being captured.
cudaError_t wait_by_freeing() {
  void* token = nullptr;
  if (cudaMalloc(&token, 1) == cudaSuccess) return cudaFree(token);
  cudaGetLastError();
  const cudaError_t status = cudaMallocHost(&token, 1);
  return status == cudaSuccess ? cudaFreeHost(token) : status;
}

cudaError_t finish(int ordinal) {
  std::unique_lock lock(unfreed().mutex);
  const Gathered due = std::exchange(unfreed().by_device[ordinal], {});
  lock.unlock();
  const cudaError_t status = wait_by_freeing();
  for (void* block : due.blocks) ignore(cudaFree(block));
  return status;
}

struct ThreadEnd {
  ~ThreadEnd() {
    // The first thread ends with the process, which must not be held up by work that nobody wants any more.
    if (gettid() == getpid()) return;
    look_for_stall();
    if (!stalled()) destroy<cudaStreamSynchronize>(cudaStreamPerThread, context);
  }

  CUctx_st* context = current_context();
};

}  // namespace

void finish_before_clean_up(std::optional<Device> device) noexcept {
  if (!device) return;
  look_for_stall();
  destroy<finish>(device->ordinal(), primary_context(*device));
}

void finish_before_thread_ends(cudaStream_t stream) noexcept {
  if (stream != cudaStreamPerThread) return;
  thread_local const ThreadEnd end;
}

void free_after_next_finish(Device device, void* memory, std::size_t bytes) noexcept {
  std::unique_lock lock(unfreed().mutex);
  Gathered& gathered = unfreed().by_device[device.ordinal()];
  if (gathered.bytes >= most_bytes_gathered || gathered.blocks.size() >= most_blocks_gathered) {
    lock.unlock();
    finish_before_clean_up(device);
    lock.lock();
  }
  gathered.blocks.push_back(memory);
  gathered.bytes += bytes;
}

bool release_unfreed(Device device) noexcept {
  std::unique_lock lock(unfreed().mutex);
  const bool any = !unfreed().by_device[device.ordinal()].blocks.empty();
  lock.unlock();
  if (any) finish_before_clean_up(device);
  return any;
}

}  // namespace cugfx::detail
