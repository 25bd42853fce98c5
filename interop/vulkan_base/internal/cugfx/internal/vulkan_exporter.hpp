#pragma once

#include <cugfx/internal/exporter.hpp>

namespace cugfx::vk {

/// A private Vulkan device on that GPU, which any thread may use. Throws, with the reason, if there is none to be had.
/// It lasts as long as the process: with NVIDIA's driver, destroying a Vulkan instance can end every EGL context.
detail::Exporter& open_exporter(const Uuid& gpu);

}  // namespace cugfx::vk
