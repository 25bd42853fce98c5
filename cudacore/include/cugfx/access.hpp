#pragma once

#include <cstdint>
#include <string_view>

namespace cugfx {

/// What CUDA may do with a resource. These values stand for CUDA's register and map flags, and they mean the same on
/// every graphics API.
enum class Access : std::uint8_t {
  read_write,     ///< CUDA may read and write. This is CUDA's flag "none".
  read_only,      ///< CUDA never writes.
  write_discard,  ///< CUDA overwrites everything, so it need not see the old contents.
};

std::string_view to_string(Access access);

}  // namespace cugfx
