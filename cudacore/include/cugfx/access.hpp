#pragma once

#include <cstdint>
#include <string_view>

namespace cugfx {

/// What CUDA does with a resource. These are CUDA's register and map flags, with one meaning on every API.
enum class Access : std::uint8_t {
  read_write,     ///< CUDA's "none"
  read_only,      ///< CUDA never writes
  write_discard,  ///< CUDA overwrites everything, so it need not see the old contents
};

std::string_view to_string(Access access);

}  // namespace cugfx
