#include <cugfx/internal/context_state.hpp>
#include <cugfx/internal/cuda_support.hpp>
#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/storage.hpp>

namespace cugfx::detail {

bool suits_cuda_clear(const ContextState& context, const Description& description, Route route) {
  // On a compute GPU, graphics clears about 56 MB a millisecond.
  constexpr std::size_t least_bytes = std::size_t{24} << 20U;
  if (route == Route::staged || description.size_bytes() < least_bytes || is_capturing(context.stream())) return false;
  return !description.format || (description.surface && !format_info(*description.format).has_depth());
}

void clear_with_cuda(ContextState& context, SharedStorage& storage, const Description& description) {
  // The application's work on CUDA's default stream must not come to wait for graphics.
  const Stream stream(cudaStreamNonBlocking);
  const Loan loan{nullptr, &storage, Access::write_discard};
  FirstFailure failure;
  context.with_resources({}, stream, [&] {
    storage.router().acquire({&loan, 1}, stream);
    failure.attempt([&] { clear_storage(storage, description, stream); });
    failure.attempt([&] { storage.router().release({&loan, 1}, stream); });
  });
  failure.rethrow();
}

}  // namespace cugfx::detail
