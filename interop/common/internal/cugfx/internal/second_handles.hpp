#pragma once

// The application may share one object twice. With no copy that is harmless, because passes on what it brought are
// ordered. On the staged route each handle would have a twin of its own, and miss what was written to the other's.

#include <cugfx/internal/route.hpp>

namespace cugfx::detail {

/// The resources that a context has shared.
class SharedResources {
 public:
  /// Gives an earlier resource if both are staged handles to one object, shared in the same way. Otherwise it notes the
  /// new one and gives that.
  std::shared_ptr<Resource> add(std::shared_ptr<Resource> resource);
  /// Those that have memory.
  [[nodiscard]] std::vector<std::shared_ptr<Resource>> alive() const;

 private:
  std::vector<std::weak_ptr<Resource>> resources_;
};

/// Refuses a hand-over that writes through one handle to an object and uses a separate twin of it too. It also keeps
/// one handle from discarding what another needs.
void reconcile_second_handles(std::span<Loan> loans);

}  // namespace cugfx::detail
