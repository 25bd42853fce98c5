#pragma once

#include "kernel_cache.hpp"
#include "plan.hpp"
#include "queue.hpp"

namespace cugfx::vk {

/// Throws, with the reason, if the graph does not qualify. The program is not run after the session has ended.
std::unique_ptr<detail::Program> make_in_queue_program(const Api& api, Queue& queue, KernelCache& kernels,
                                                       const detail::Passes& passes,
                                                       std::span<const detail::Claim> claims);

}  // namespace cugfx::vk
