#pragma once

// Finds where the addresses that a function uses come from. It follows values from register to register and through
// calls, in any order, so it may find a source too many. A value stops being an address when it is multiplied or
// narrowed, which is what happens to an index.

#include <cstdint>
#include <set>

#include "code/ptx_text.hpp"

namespace cugfx::detail {

/// A set of places that a value may have come from. The low bits stand for the function's parameters.
using Sources = std::uint64_t;

/// Parameters from number 59 on share one bit.
constexpr Sources from_parameter(std::size_t index) { return Sources{1} << (index < 59 ? index : 59); }
/// The address of local or shared memory, or a member of a parameter other than its first, such as a view's size.
inline constexpr Sources from_aside = Sources{1} << 60U;
/// The address of a variable of the module.
inline constexpr Sources from_variable = Sources{1} << 61U;
/// It was loaded from global memory.
inline constexpr Sources from_memory = Sources{1} << 62U;
/// It was loaded from memory of another or an unknown kind, or put together from halves.
inline constexpr Sources from_elsewhere = Sources{1} << 63U;

/// What a function, and all that it calls, does with addresses.
struct AddressFlow {
  /// The sources of each address, and each texture or surface handle, that is used.
  std::set<Sources> used;
  /// The sources of the addresses that are written to, and of those that are read with `ld.global.nc`.
  Sources written = 0;
  Sources read_as_constant = 0;
  /// The sources of the values that are stored in memory or returned.
  Sources stored = 0;
  /// The part of those that is stored whole in global memory.
  Sources stored_globally = 0;

  std::set<std::string_view> variables;
  /// The functions that it calls and that the module does not define.
  std::set<std::string_view> outside_calls;
  /// It recurses, calls through a pointer or uses `alloca`.
  bool unbounded_stack = false;
};

/// With `watched`, only that variable counts as `from_variable`.
AddressFlow follow_addresses(const PtxModule& module, const PtxFunction& root, std::string_view watched = {});

}  // namespace cugfx::detail
