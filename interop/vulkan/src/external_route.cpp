#include "external_route.hpp"

namespace cugfx::vk {

using detail::Loan;

ExternalRouter::ExternalRouter(const Api& api, Queue& queue)
    : queue_(queue),
      barrier_(api),
      cuda_timeline_(make_timeline(api, true)),
      queue_progress_(import_timeline(api, queue.timeline())),
      cuda_progress_(import_timeline(api, cuda_timeline_)) {}

void ExternalRouter::acquire(std::span<const Loan> loans, cudaStream_t stream) {
  VkCommandBuffer commands = queue_.begin();
  for (const Loan& loan : loans) barrier_.release(object_of(*loan.link), queue_.family());
  barrier_.record(commands);
  cudaExternalSemaphoreWaitParams params{};
  params.params.fence.value = queue_.submit();

  cudaExternalSemaphore_t semaphore = queue_progress_.get();
  const cudaError_t status = cudaWaitExternalSemaphoresAsync(&semaphore, &params, 1, stream);
  if (status != cudaSuccess) return_to_queue(loans, std::nullopt);
  cugfx::check(status, "make CUDA wait for Vulkan", loans.front().resource->name());
}

void ExternalRouter::release(std::span<const Loan> loans, cudaStream_t stream) {
  cudaExternalSemaphoreSignalParams params{};
  params.params.fence.value = ++signalled_;
  cudaExternalSemaphore_t semaphore = cuda_progress_.get();
  const cudaError_t status = cudaSignalExternalSemaphoresAsync(&semaphore, &params, 1, stream);
  // The queue must never wait for a signal that was not queued.
  return_to_queue(loans, status == cudaSuccess ? std::optional(Queue::Wait{cuda_timeline_, signalled_}) : std::nullopt);
  cugfx::check(status, "make Vulkan wait for CUDA", loans.front().resource->name());
}

void ExternalRouter::return_to_queue(std::span<const Loan> loans, std::optional<Queue::Wait> after) {
  VkCommandBuffer commands = queue_.begin();
  for (const Loan& loan : loans) barrier_.acquire(object_of(*loan.link), queue_.family());
  barrier_.record(commands);
  queue_.submit(after);
}

}  // namespace cugfx::vk
