#pragma once

#include "kernel_cache.hpp"
#include "queue.hpp"
#include "session.hpp"

namespace cugfx::vk {

/// A program is not run after these have ended.
struct QueueTools {
  const Api& api;
  Queue& queue;
  KernelCache& kernels;
  detail::Session& session;
};

/// Throws, with the reason, if the graph does not qualify.
std::unique_ptr<detail::Program> make_in_queue_program(const QueueTools& tools, const detail::Passes& passes,
                                                       bool timed);

}  // namespace cugfx::vk
