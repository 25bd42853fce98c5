#pragma once

#include <cugfx/runner.hpp>

#include "program.hpp"

namespace cugfx::detail {

/// What a whole graph does with one resource.
struct Claim {
  Resource* resource = nullptr;
  bool writes = false;
  /// The pass that first touches it, if that pass replaces all of it.
  const PassData* overwriter = nullptr;

  /// The least access that the next run needs.
  [[nodiscard]] Access access() const;
};

std::vector<Claim> claims_of(const Passes& passes);

/// A graph as one runner runs it.
struct Plan {
  std::weak_ptr<Engine> runner;
  std::size_t pass_count = 0;
  std::vector<Claim> claims;
  Executor executor{};
  std::string fallback_reason;
  std::unique_ptr<Program> program;
};

struct GraphData {
  Passes passes;
  GraphStats stats;
  std::vector<Plan> plans;
};

}  // namespace cugfx::detail
