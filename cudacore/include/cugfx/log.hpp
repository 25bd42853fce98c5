#pragma once

#include <functional>
#include <string_view>

namespace cugfx {

/// A function that receives one line for each event that is worth knowing of but is not an error, such as a fall back
/// to a slower route. The message is valid only during the call. The function must not throw.
using LogCallback = std::function<void(std::string_view message)>;

void log_to_stderr(std::string_view message);

}  // namespace cugfx
