#include <algorithm>

#include <cugfx/error.hpp>
#include <cugfx/internal/queued_work.hpp>

namespace cugfx::detail {

void QueuedWork::note(cudaStream_t stream) {
  unsigned long long id = 0;
  check(cudaStreamGetId(stream, &id), "identify a stream");
  auto slot = std::ranges::find(last_, id, &Last::stream_id);
  if (slot == last_.end()) slot = std::ranges::find_if(last_, [](const Last& last) { return last.done.done(); });
  Last& last = slot == last_.end() ? last_.emplace_back() : *slot;
  last.stream_id = id;
  last.done.record(stream);
}

void QueuedWork::await_on(cudaStream_t stream) const {
  for (const Last& last : last_) check(cudaStreamWaitEvent(stream, last.done.native()), "wait for queued work");
}

}  // namespace cugfx::detail
