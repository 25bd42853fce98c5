#pragma once

#include <cugfx/internal/device_code.hpp>

#include "code/code_reader.hpp"

namespace cugfx::detail {

/// What the kernel's code does on a GPU of this architecture, as `CodeReader` takes it. Each kernel is read once.
std::shared_ptr<const KernelFacts> facts_of(const void* kernel, int architecture);

/// The hooks call these as nvcc's start-up code registers each binary, and then each kernel in it.
void note_binary(const void* handle, const void* wrapper);
void note_kernel(const void* handle, const void* kernel, const char* entry);

}  // namespace cugfx::detail
