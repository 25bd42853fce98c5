#pragma once

#include "barrier.hpp"
#include "platform.hpp"
#include "queue.hpp"

namespace cugfx::vk {

/// Hands exported memory over with two timelines: the queue's, and one that only CUDA signals.
class ExternalRouter final : public detail::Router {
 public:
  ExternalRouter(const Api& api, Queue& queue);

  void acquire(std::span<const detail::Loan> loans, cudaStream_t stream) override;
  void release(std::span<const detail::Loan> loans, cudaStream_t stream) override;

 private:
  void return_to_queue(std::span<const detail::Loan> loans, std::optional<Queue::Wait> after);

  Queue& queue_;
  Barrier barrier_;
  Owned<VkSemaphore> cuda_timeline_;
  CudaSemaphore queue_progress_;
  CudaSemaphore cuda_progress_;
  std::uint64_t signalled_ = 0;
};

}  // namespace cugfx::vk
