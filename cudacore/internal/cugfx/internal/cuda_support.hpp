#pragma once

// Small helpers over the CUDA runtime: the shapes of arrays and grids, and queries about kernels, devices and streams.

#include <vector>

#include <cugfx/array.hpp>
#include <cugfx/device.hpp>
#include <cugfx/error.hpp>
#include <cugfx/memory.hpp>

namespace cugfx::detail {

/// An array's shape as CUDA's allocation and import calls take it: with 0, not 1, for an axis that it lacks.
struct NativeShape {
  explicit NativeShape(const ArrayDesc& desc);

  cudaExtent extent{};
  unsigned flags = 0;
};

struct KernelParameter {
  /// CUDA does not tell a parameter's alignment. This is the largest one that puts an argument at the same offset.
  [[nodiscard]] std::size_t alignment() const { return offset == 0 ? alignof(std::max_align_t) : offset & -offset; }

  std::size_t offset = 0;
  std::size_t size = 0;
};

std::vector<KernelParameter> kernel_parameters(const void* kernel, std::string_view name);
/// Asking for a kernel's attributes loads it on the current device, and compiles it if it is PTX.
cudaFuncAttributes attributes_of(const void* kernel, std::string_view name);

/// Gives the grid that covers an extent when each block covers one tile. It throws if an axis would need more blocks
/// than an `int` can count.
dim3 grid_over(Extent extent, Extent tile, std::string_view name = {});

/// The device's compute capability as one number, such as 90 for sm_90.
int architecture_of(Device device);

bool is_capturing(cudaStream_t stream);

/// Tells what kind of memory lies at an address. Anything that CUDA does not know counts as unregistered.
cudaMemoryType memory_type_at(const void* address) noexcept;

/// Maps exported memory into CUDA at exactly this address, and gives null if CUDA cannot have that address. The caller
/// keeps the descriptor. Dropping the result waits for the device, as `cudaFree` does, and unmaps the memory.
std::shared_ptr<void> map_at(std::uint64_t address, std::size_t bytes, int descriptor);

/// Call this when the application queues work on a stream, and does not wait for it.
void note_use_of(cudaStream_t stream) noexcept;

/// Finds out whether the thread that makes a runner's runs keeps using the legacy default stream between them. Work on
/// that stream waits for every blocking stream and spoils their captures, so only such a thread can be known to allow
/// it.
class DefaultStreamHabit {
 public:
  /// Call this once for each run.
  bool holds_at_next_run();

 private:
  std::uint64_t seen_ = 0;
  /// Each bit says whether the stream was used before one of the last runs.
  std::uint16_t history_ = 0;
};

/// Refuses to allocate or wait for `object` within a capture of cugfx's, or while the stream is being captured.
void require_no_capture(std::string_view object, OptionalStream stream);

}  // namespace cugfx::detail
