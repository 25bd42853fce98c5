#pragma once

// Copies between a resource's memory and tightly packed rows on the host.

#include "description.hpp"
#include "storage.hpp"

namespace cugfx::detail {

/// The part of a resource that a transfer covers, in the CUDA or host space. Images go whole.
struct TransferSite {
  Storage& storage;
  const Description& description;
  Space space;
  cudaStream_t stream;
  Box box{{}, description.extent};
};

/// Queued on the stream in CUDA's space; the caller waits before it touches the host memory.
void copy_from_host(const TransferSite& site, const void* source);
void copy_to_host(const TransferSite& site, void* destination);

/// The same for a slice or a whole image, after the work already queued. They wait for the copy.
void upload(const RawSlice& slice, Access access, const void* source);
void download(const RawSlice& slice, void* destination);

/// The slice's box. Throws if a resize has left it outside its buffer.
Box checked_box(const RawSlice& slice);

/// A box of linear memory that is laid out as the description says.
Region region_of(std::byte* base, const Description& description, const Box& box);

}  // namespace cugfx::detail
