#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstdint>
#include <string_view>

// The one table of formats. A Vulkan or GL name is expanded only by the layer that has its header.
// Columns: name, channels, encoding, blue first, Vulkan format, GL internal format, layout and type.
// clang-format off
#define CUGFX_FORMATS(ROW)                                                                                                \
  ROW(rgba8_unorm,  4, unorm8,  false, VK_FORMAT_R8G8B8A8_UNORM,      GL_RGBA8,        GL_RGBA, GL_UNSIGNED_BYTE) \
  ROW(rgba8_srgb,   4, srgb8,   false, VK_FORMAT_R8G8B8A8_SRGB,       GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE) \
  ROW(bgra8_unorm,  4, unorm8,  true,  VK_FORMAT_B8G8R8A8_UNORM,      GL_RGBA8,        GL_BGRA, GL_UNSIGNED_BYTE) \
  ROW(rgba16_float, 4, float16, false, VK_FORMAT_R16G16B16A16_SFLOAT, GL_RGBA16F,      GL_RGBA, GL_HALF_FLOAT)    \
  ROW(rgba32_float, 4, float32, false, VK_FORMAT_R32G32B32A32_SFLOAT, GL_RGBA32F,      GL_RGBA, GL_FLOAT)         \
  ROW(r32_float,    1, float32, false, VK_FORMAT_R32_SFLOAT,          GL_R32F,         GL_RED,  GL_FLOAT)
// clang-format on

namespace cugfx {

enum class Format : std::uint8_t {
#define CUGFX_ROW(name, ...) name,
  CUGFX_FORMATS(CUGFX_ROW)
#undef CUGFX_ROW
};

inline constexpr std::array all_formats{
#define CUGFX_ROW(name, ...) Format::name,
    CUGFX_FORMATS(CUGFX_ROW)
#undef CUGFX_ROW
};

/// How one channel is stored. `srgb8` keeps alpha linear.
enum class Encoding : std::uint8_t { unorm8, srgb8, float16, float32 };

struct FormatInfo {
  int channels = 0;
  Encoding encoding{};
  bool blue_first = false;

  [[nodiscard]] __host__ __device__ constexpr int channel_size() const {
    if (encoding == Encoding::float32) return 4;
    return encoding == Encoding::float16 ? 2 : 1;
  }
  [[nodiscard]] __host__ __device__ constexpr int texel_size() const { return channels * channel_size(); }
};

__host__ __device__ constexpr FormatInfo format_info(Format format) {
  switch (format) {
#define CUGFX_ROW(name, channels, encoding, blue_first, ...) \
  case Format::name:                                         \
    return {channels, Encoding::encoding, blue_first};
    CUGFX_FORMATS(CUGFX_ROW)
#undef CUGFX_ROW
  }
  return {};
}

constexpr std::size_t texel_size(Format format) { return static_cast<std::size_t>(format_info(format).texel_size()); }

cudaChannelFormatDesc cuda_channels(Format format);
std::string_view to_string(Format format);

}  // namespace cugfx
