#pragma once

#include <cugfx/internal/heap.hpp>
#include <cugfx/internal/resource.hpp>

namespace cugfx::vk {

/// Remembers the last reason against running a graph in the queue, and what that reason depends on. A graph that stays
/// out of the queue then costs each run only a few comparisons.
class LastRefusal {
 public:
  explicit LastRefusal(const detail::Heap& heap) : heap_(heap) {}

  /// These two keep the error, and give the kept copy. Set `follows_selections` if the pass may fit once a buffer or
  /// image parameter stands for another resource.
  const Error* refuse(const detail::PassData& pass, const Error& error, bool follows_selections = false);
  /// `why` is what `Lodgings` holds against the resource. It is empty if the move itself failed.
  const Error* refuse(const detail::Resource& resource, const Error& error, std::string_view why = {});
  void forget_pass() { cause_.pass = nullptr; }

  /// Gives the error if a pass was refused and nothing has changed that could make it fit. Otherwise it gives null.
  [[nodiscard]] const Error* against_a_pass() const;
  /// Gives the error if it still explains why this resource is not in the queue. Otherwise it gives null.
  [[nodiscard]] const Error* against(const detail::Resource& resource, std::string_view why) const;

 private:
  struct Cause {
    const detail::PassData* pass = nullptr;
    const detail::Resource* resource = nullptr;
    std::uint64_t stamp = 0;
    bool follows_selections = false;
    std::string_view why{};
  };

  [[nodiscard]] std::uint64_t stamp_of(const detail::PassData& pass) const;

  const detail::Heap& heap_;
  std::optional<Error> error_;
  Cause cause_;
};

}  // namespace cugfx::vk
