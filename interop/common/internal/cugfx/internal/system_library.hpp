#pragma once

#include <dlfcn.h>

#include <cugfx/internal/fail.hpp>

namespace cugfx::detail {

/// A shared library that is opened at run time, so that a program can start without it. It is never closed.
class SystemLibrary {
 public:
  SystemLibrary(const char* name, ErrorCode missing) : handle_(dlopen(name, RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr) fail(missing, {}, name, " is not installed");
  }

  template <class Function>
  Function find(const char* name) const {
    return reinterpret_cast<Function>(dlsym(handle_, name));
  }

 private:
  void* handle_;
};

}  // namespace cugfx::detail
