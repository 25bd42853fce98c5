#pragma once

// The untyped part of `Buffer`.

#include <functional>

#include <cugfx/access.hpp>
#include <cugfx/detail/raw_slice.hpp>

namespace cugfx::detail {

struct PassData;

struct ElementType {
  int rank = 1;
  std::size_t size = 1;
};

/// Makes the pass that gives a part of a buffer its first values.
using Initializer = std::function<std::shared_ptr<PassData>(const RawSlice& part)>;

struct InitialValues {
  Initializer initializer;
  /// Set if every byte of the values is zero, so that new memory that is known to be zeroed needs no pass.
  bool all_zero = false;
};

/// Gives each new element the bytes of `value`. The result refers to those bytes, so they must outlive it.
InitialValues initial_value(std::span<const std::byte> value);

/// Returns a source of plain CUDA memory on the current device.
std::shared_ptr<MemorySource> cuda_source(Memory memory = Memory::device);

std::shared_ptr<Resource> make_empty_buffer(std::shared_ptr<MemorySource> source, ElementType type, std::string name,
                                            Access access = Access::read_write);

Extent capacity_of(const Resource& buffer);
void resize_buffer(const std::shared_ptr<Resource>& buffer, Extent extent, const InitialValues& values,
                   OptionalStream stream);
void reserve_buffer(const std::shared_ptr<Resource>& buffer, Extent least_capacity, OptionalStream stream);
void shrink_buffer(const std::shared_ptr<Resource>& buffer, OptionalStream stream);
void clear_buffer(Resource& buffer);
void free_buffer(const std::shared_ptr<Resource>& buffer, OptionalStream stream);

}  // namespace cugfx::detail
