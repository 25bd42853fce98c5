#pragma once

// What every function of the C API does at the edge between C and C++: it turns exceptions into statuses, and checks
// the caller's pointers, structs and constants.

#include <cugfx.h>

#include <algorithm>
#include <cstring>
#include <initializer_list>

#include <cugfx/internal/fail.hpp>

namespace cugfx::plugin {

using detail::fail;

/// Gives the status for the exception that is being handled, and keeps its message for `cugfx_last_error`.
cugfx_status status_of_exception() noexcept;

template <class Body>
cugfx_status guarded(const Body& body) noexcept {
  try {
    body();
    return CUGFX_OK;
  } catch (...) {
    return status_of_exception();
  }
}

template <class T>
T* non_null(T* pointer, std::string_view name) {
  if (pointer == nullptr) fail(ErrorCode::invalid_argument, name, "it is null");
  return pointer;
}

/// Gives how many bytes of the caller's struct this version knows. A struct from an earlier header is shorter. One from
/// a later header is accepted as long as it sets nothing that this version lacks.
std::size_t known_size(const void* given, std::size_t size, std::string_view name);

/// Copies the caller's struct. Members that the caller's header lacks are left at zero, which is their default.
template <class Struct>
Struct read(const Struct* given, std::string_view name) {
  Struct value{};
  std::memcpy(&value, given, known_size(non_null(given, name), sizeof(Struct), name));
  return value;
}

template <class Struct>
Struct read_optional(const Struct* given, std::string_view name) {
  return given != nullptr ? read(given, name) : Struct{};
}

template <class Struct>
void write(Struct* out, Struct value, std::string_view name) {
  value.struct_size = read(out, name).struct_size;
  std::memcpy(out, &value, std::min<std::size_t>(value.struct_size, sizeof value));
}

/// Gives the value that one of the header's constants stands for. `values` must be in the order of those constants.
template <class T>
T choose(std::uint32_t number, std::initializer_list<T> values, std::string_view name) {
  if (number >= values.size())
    fail(ErrorCode::invalid_argument, name, "it is ", number, ", but runs from 0 to ", values.size() - 1);
  return values.begin()[number];
}

}  // namespace cugfx::plugin
