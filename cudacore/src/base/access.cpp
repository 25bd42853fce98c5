#include <cugfx/access.hpp>

namespace cugfx {

std::string_view to_string(Access access) {
  if (access == Access::read_only) return "read_only";
  return access == Access::write_discard ? "write_discard" : "read_write";
}

}  // namespace cugfx
