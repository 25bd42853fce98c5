#pragma once

// Range checks on views, in code compiled with CUGFX_CHECKED. A bad access is noted and sent to a spare element,
// so that it harms nothing, and the host throws at its next call.

#include <cugfx/extent.hpp>

namespace cugfx::detail {

#ifdef CUGFX_CHECKED
inline constexpr bool checked = true;
#else
inline constexpr bool checked = false;
#endif

/// Records the first bad access to a buffer. It lies in memory that both the host and the device can reach.
struct BoundsReport {
  unsigned claimed = 0;
  unsigned complete = 0;
  Box access{};
  Extent extent{};
  void* spare_element = nullptr;
};

/// Keeps the first fault, whichever thread has it.
__host__ __device__ inline void note_fault(BoundsReport& report, const Box& access, const Extent& extent) {
#ifdef __CUDA_ARCH__
  if (atomicExch(&report.claimed, 1U) != 0) return;
#else
  if (__atomic_exchange_n(&report.claimed, 1U, __ATOMIC_RELAXED) != 0) return;
#endif
  report.access = access;
  report.extent = extent;
#ifdef __CUDA_ARCH__
  __threadfence_system();
  *static_cast<volatile unsigned*>(&report.complete) = 1;
#else
  __atomic_store_n(&report.complete, 1U, __ATOMIC_RELEASE);
#endif
}

[[noreturn]] void throw_bad_subview(const Box& box, const Extent& extent);

}  // namespace cugfx::detail
