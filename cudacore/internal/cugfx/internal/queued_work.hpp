#pragma once

#include <vector>

#include <cugfx/event.hpp>

namespace cugfx::detail {

/// The direct work on a resource that each stream may not have finished, for the runners and streams that come to it
/// later.
class QueuedWork {
 public:
  void note(cudaStream_t stream);
  [[nodiscard]] bool empty() const { return last_.empty(); }
  void await_on(cudaStream_t stream) const;

 private:
  struct Last {
    /// Unlike a stream's handle, this is never used again.
    unsigned long long stream_id = 0;
    Event done{};
  };

  std::vector<Last> last_;
};

}  // namespace cugfx::detail
