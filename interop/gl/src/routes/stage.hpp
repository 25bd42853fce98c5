#pragma once

#include <cugfx/internal/staged_route.hpp>

#include "objects/buffer.hpp"

namespace cugfx::gl {

/// Copies between `object`, which must outlive the result, and a buffer on the GPU.
std::unique_ptr<detail::Stage> make_gpu_stage(const Api& gl, const GlObject& object,
                                              const detail::Description& description, std::shared_ptr<GlBuffer> buffer);

/// Copies between `object`, which must outlive the result, and host memory that the stage allocates.
std::unique_ptr<detail::HostStage> make_host_stage(const Api& gl, const GlObject& object,
                                                   const detail::Description& description);

}  // namespace cugfx::gl
