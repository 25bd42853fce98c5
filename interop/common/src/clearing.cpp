#include "clearing.hpp"

#include "capture.hpp"
#include "clear_storage.hpp"
#include "first_failure.hpp"

namespace cugfx::detail {

std::shared_ptr<Allocation> adopt_cleared(Session& session, std::unique_ptr<Link> link,
                                          const std::function<void(Link&)>& clear) {
  Link& adopted = *link;
  std::shared_ptr<Allocation> allocation = session.adopt(std::move(link));
  try {
    clear(adopted);
  } catch (...) {
    allocation->dropped = true;
    throw;
  }
  return allocation;
}

bool suits_cuda_clear(const Session& session, const Description& description, Route route) {
  // On a compute GPU, graphics clears about 56 MB a millisecond.
  constexpr std::size_t least_bytes = std::size_t{24} << 20U;
  if (route == Route::staged || description.size_bytes() < least_bytes || is_capturing(session.stream())) return false;
  return !description.format || (description.surface && !format_info(*description.format).has_depth());
}

void clear_with_cuda(Session& session, Link& link, const Description& description) {
  // The application's work on CUDA's default stream must not come to wait for graphics.
  const Stream stream(cudaStreamNonBlocking);
  const Loan loan{nullptr, &link, Access::write_discard};
  FirstFailure failure;
  session.with_resources({}, stream, [&] {
    link.router().acquire({&loan, 1}, stream);
    failure.attempt([&] { clear_storage(link, description, stream); });
    failure.attempt([&] { link.router().release({&loan, 1}, stream); });
  });
  failure.rethrow();
}

}  // namespace cugfx::detail
