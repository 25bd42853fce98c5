#pragma once

// A handle of the C API is a number that is looked up in a table and never used again. A stale or stray handle is
// therefore reported as an error, and is never followed as a pointer.

#include <memory>
#include <memory_resource>

#include "boundary.hpp"

namespace cugfx::plugin {

/// What a handle stands for.
struct Object {
  static constexpr std::string_view noun = "handle";

  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  /// `cugfx_destroy` calls this for any clean-up that can fail, since a destructor could not report the failure.
  virtual void close() {}
};

/// Gives a pool for the objects that each frame makes and destroys, so that a steady frame takes nothing from the heap.
std::pmr::memory_resource& recycled_memory();

void* add_handle(std::shared_ptr<Object> object);
/// Gives null if the handle was destroyed, or never was one.
std::shared_ptr<Object> find_handle(const void* handle);

template <class T>
std::shared_ptr<T> get(const void* handle, std::string_view name = T::noun) {
  const std::shared_ptr<Object> object = find_handle(non_null(handle, name));
  if (!object) fail(ErrorCode::invalid_argument, name, "it was destroyed, or never was a handle");
  std::shared_ptr<T> typed = std::dynamic_pointer_cast<T>(object);
  if (!typed) fail(ErrorCode::invalid_argument, name, "it is not a ", T::noun);
  return typed;
}

/// Gives out a handle to what `make` returns.
template <class Opaque, class Make>
cugfx_status create(Opaque** out, const Make& make) noexcept {
  return guarded([&] {
    *non_null(out, "the result's address") = nullptr;
    *out = static_cast<Opaque*>(add_handle(make()));
  });
}

}  // namespace cugfx::plugin
