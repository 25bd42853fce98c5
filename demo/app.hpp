#pragma once

#include "options.hpp"

namespace cugfx::demo {

/// Runs until the window is closed or the frames are done, then saves the screenshot, if one was asked for.
void run(const Options& options);

}  // namespace cugfx::demo
