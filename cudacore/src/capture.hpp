#pragma once

#include <functional>
#include <string>

#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/memory.hpp>

namespace cugfx::detail {

using GraphOwner = CudaOwner<cudaGraph_t, cudaGraphDestroy>;

/// What `enqueue` queues on the stream that it is given, as a graph that can be a child of another.
GraphOwner capture_work(const std::string& pass_name, const std::function<void(cudaStream_t)>& enqueue);

bool is_capturing(cudaStream_t stream);

/// Refuses to allocate or wait for `object` within a capture of cugfx's, or while the stream is being captured.
void require_no_capture(std::string_view object, OptionalStream stream);

}  // namespace cugfx::detail
