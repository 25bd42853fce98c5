#pragma once

#include <unordered_map>

#include <cugfx/internal/bound_pass.hpp>
#include <cugfx/internal/program.hpp>

namespace cugfx::detail {

/// Keeps a graph's passes bound in one address space. A refresh costs one comparison for each resource and
/// parameter, and binds again only the passes that they reach.
class BoundGraph {
 public:
  BoundGraph(const Passes& passes, Space space);

  [[nodiscard]] std::span<BoundPass> passes() { return passes_; }

  /// Calls `on_bound(index)` for each pass bound again; the first time, that is all of them.
  /// After an exception, the next refresh takes up the rest.
  template <class OnBound>
  void refresh(const OnBound& on_bound) {
    find_stale();
    for (; !stale_.empty(); stale_.pop_back()) {
      const std::uint32_t index = stale_.back();
      passes_[index].bind(space_);
      on_bound(index);
      is_stale_[index] = false;
    }
  }
  void refresh() {
    refresh([](std::uint32_t /*index*/) {});
  }

 private:
  struct Watch {
    const Versioned* subject;
    /// If the subject is a selection, the resource behind it is watched too.
    const Selection* selection;
    std::vector<std::uint32_t> passes{};
    std::pair<std::uint64_t, std::uint64_t> seen = versions();

    [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> versions() const;
  };

  void start_watching();
  void find_stale();
  void find_switched();
  void mark_stale(std::uint32_t index);

  Space space_;
  std::vector<BoundPass> passes_;
  /// Made at the first refresh, when it is known which parameters are published.
  std::vector<Watch> watches_;
  bool watching_ = false;
  std::uint64_t switches_seen_ = 0;
  std::vector<std::uint64_t> pass_versions_;
  std::vector<std::uint32_t> stale_;
  std::vector<bool> is_stale_;
};

}  // namespace cugfx::detail
