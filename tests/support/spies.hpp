#pragma once

// The linker's --wrap sends some of the library's driver calls through here, to be counted or bent.

#include <cuda_runtime_api.h>

#include <cstdint>

namespace cugfx::test {

struct Calls {
  /// `operator new`, on this thread, from this program's own code.
  std::uint64_t heap_allocations = 0;
  std::uint64_t device_allocations = 0;
  /// Registrations, imports, surfaces and textures.
  std::uint64_t objects_made = 0;
  std::uint64_t imports = 0;
  std::uint64_t arrays_freed = 0;
  std::uint64_t host_waits = 0;
  std::uint64_t instantiations = 0;
  std::uint64_t device_queries = 0;
};

struct Spies {
  Calls calls;
  unsigned last_map_flags = 0;
  unsigned last_register_flags = 0;
  /// Given in place of a registered texture's real array.
  cudaMipmappedArray_t substitute_array = nullptr;
  bool fail_registration = false;
  bool fail_import = false;
};

/// For the calling thread.
Spies& spies();

}  // namespace cugfx::test
