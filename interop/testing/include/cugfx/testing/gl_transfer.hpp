#pragma once

// Moves a shared resource's contents through OpenGL, as a renderer would. It needs OpenGL 4.5.

#include <cugfx/gl.hpp>

namespace cugfx::testing {

/// One level's tightly packed rows and slices, after the work submitted so far.
std::vector<std::byte> read_back(const gl::Image& image, int level = 0);
void upload(const gl::Image& image, std::span<const std::byte> texels, int level = 0);

}  // namespace cugfx::testing
