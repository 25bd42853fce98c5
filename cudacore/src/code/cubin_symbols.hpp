#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace cugfx::detail {

/// What a cubin's symbol table tells of the whole file. Every name is a view of the cubin.
struct CubinSymbols {
  /// Gives nothing if the file is damaged.
  static std::optional<CubinSymbols> read(std::string_view cubin);

  /// The variables in global and constant memory.
  std::vector<std::string_view> variables;
  /// The functions that the file calls and does not define.
  std::vector<std::string_view> outside_calls;
  /// The functions that were not inlined. The compiler names a kernel's own copy of one "$kernel$function".
  std::vector<std::string_view> subroutines;
};

}  // namespace cugfx::detail
