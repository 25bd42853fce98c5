#pragma once

#include <functional>
#include <string_view>

namespace cugfx {

/// Receives one line for each thing worth knowing that is not an error, such as a slower route.
/// It must not throw.
using LogCallback = std::function<void(std::string_view message)>;

void log_to_stderr(std::string_view message);

}  // namespace cugfx
