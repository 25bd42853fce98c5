#pragma once

#include <cugfx/context.hpp>
#include <cugfx/testing/pixels.hpp>

namespace cugfx::info {

/// Graphics' side of an RGBA8 image.
struct Transfers {
  std::function<void(std::span<const std::byte>)> upload;
  std::function<testing::Pixels()> read_back;
};

/// Graphics writes the image, a kernel inverts it, and graphics reads it. Throws if that is not what comes back.
/// Returns why the executor that was asked for did not run it, or nothing.
std::string round_trip(Context& gfx, const Image& image, const Transfers& graphics);

}  // namespace cugfx::info
