#include <iostream>

#include <cugfx/log.hpp>

namespace cugfx {

void log_to_stderr(std::string_view message) { std::cerr << "cugfx: " << message << '\n'; }

}  // namespace cugfx
