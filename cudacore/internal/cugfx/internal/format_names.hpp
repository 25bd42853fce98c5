#pragma once

#include <algorithm>

#include <cugfx/format.hpp>
#include <cugfx/internal/fail.hpp>

namespace cugfx::detail {

/// Does the reverse of `to_string`, for the interfaces that name formats in text.
inline Format format_named(std::string_view name) {
  const auto* found = std::ranges::find_if(all_formats, [&](Format format) { return to_string(format) == name; });
  if (found == all_formats.end()) fail(ErrorCode::unsupported_format, name, "no format has this name");
  return *found;
}

}  // namespace cugfx::detail
