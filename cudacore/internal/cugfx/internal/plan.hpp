#pragma once

#include <cugfx/internal/program.hpp>
#include <cugfx/runner.hpp>

namespace cugfx::detail {

/// The resources that a graph uses, which change with its buffer and image parameters.
class Claims {
 public:
  explicit Claims(const Passes& passes);

  /// Follows the parameters. True if a resource may have changed, until `accept` is called.
  bool refresh();
  void accept() { changed_ = false; }
  /// Takes in the present size of the resources that only give a pass its domain.
  void follow_domains() const;
  [[nodiscard]] std::span<const Claim> all() const { return all_; }

 private:
  struct Selected {
    const Selection* selection;
    bool writes;
    std::uint64_t seen = 0;
  };

  std::vector<Claim> fixed_;
  std::vector<Selected> selected_;
  std::vector<Claim> all_;
  /// These point into the passes.
  std::vector<const Handle*> domains_;
  bool changed_ = true;
};

/// During a stall, a program ends later.
struct EndExecutable {
  EndExecutable() = default;
  EndExecutable(std::default_delete<Executable> /*plain*/) {}
  void operator()(Executable* executable) const;
};

/// A graph as one runner runs it.
struct Plan {
  std::weak_ptr<RunnerState> runner;
  /// It is recorded into the application's command buffers, and kept beside the plan that the runner queues itself.
  bool recorded = false;
  std::size_t pass_count = 0;
  bool timed = false;
  Claims claims;
  bool has_run = false;
  Executor executor{};
  std::string fallback_reason;
  std::unique_ptr<Executable, EndExecutable> executable;
};

struct GraphData {
  std::string name;
  Passes passes;
  bool timed = false;
  std::shared_ptr<Versioned> switches = std::make_shared<Versioned>();
  GraphStats stats;
  std::vector<Plan> plans;
};

}  // namespace cugfx::detail
