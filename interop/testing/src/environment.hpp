#pragma once

#include <cstdlib>
#include <string_view>

namespace cugfx::testing {

inline bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && std::string_view(value) == "1";
}

}  // namespace cugfx::testing
