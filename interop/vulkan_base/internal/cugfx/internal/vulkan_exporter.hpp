#pragma once

#include <cugfx/internal/exporter.hpp>

namespace cugfx::vk {

/// Gives an exporter with a private Vulkan device on that GPU, or throws with the reason. Any thread may use it. It
/// lasts as long as the process, because with NVIDIA's driver destroying a Vulkan instance can end every EGL context.
detail::Exporter& open_exporter(const Uuid& gpu);

}  // namespace cugfx::vk
