#include "clearing.hpp"

#include "first_failure.hpp"

namespace cugfx::detail {

std::shared_ptr<Allocation> adopt_cleared(Session& session, std::unique_ptr<Link> link,
                                          const std::function<void(Link&)>& clear) {
  Link& adopted = *link;
  std::shared_ptr<Allocation> allocation = session.adopt(std::move(link));
  allocation->dropped = true;
  clear(adopted);
  allocation->dropped = false;
  return allocation;
}

bool suits_cuda_clear(const Description& description, Route route) {
  // On a compute GPU, graphics clears about 56 MB a millisecond.
  constexpr std::size_t least_bytes = std::size_t{24} << 20U;
  if (route == Route::staged || description.size_bytes() < least_bytes) return false;
  if (!description.format) return true;
  const FormatInfo info = format_info(*description.format);
  return description.surface && !info.compressed() && !info.has_depth();
}

void clear_with_cuda(Session& session, Link& link, const Description& description) {
  const Loan loan{nullptr, &link, Access::write_discard};
  session.with_resources({}, session.stream(), [&] {
    link.router().acquire({&loan, 1}, session.stream());
    FirstFailure failure;
    failure.attempt([&] { clear_storage(link, description, session.stream()); });
    failure.attempt([&] { link.router().release({&loan, 1}, session.stream()); });
    failure.rethrow();
  });
}

}  // namespace cugfx::detail
