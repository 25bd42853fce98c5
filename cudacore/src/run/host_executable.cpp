// The host executor.

#include <algorithm>

#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/graph_data.hpp>
#include <cugfx/internal/runner_state.hpp>

#include "run/executables.hpp"

namespace cugfx::detail {

namespace {

class HostExecutable final : public Executable {
 public:
  HostExecutable(const Passes& passes, bool timed)
      : graph_(passes, Space::host), durations_(timed ? passes.size() : 0) {}

  void run(cudaStream_t /*stream*/, std::span<const Claim> /*claims*/) override {
    for (const BoundPass& pass : graph_.passes()) {
      if (pass.data().enabled) require_host_form(pass.data());
    }
    graph_.refresh();
    for (std::size_t index = 0; index < graph_.passes().size(); ++index) {
      BoundPass& pass = graph_.passes()[index];
      const TraceRange range(pass.data().name);
      const auto start = durations_.empty() ? Clock::time_point{} : Clock::now();
      if (!pass.idle()) pass.data().host(pass.arguments());
      if (!durations_.empty()) durations_[index] = Clock::now() - start;
    }
  }

  [[nodiscard]] PassDurations durations() const override { return durations_; }

 private:
  using Clock = std::chrono::steady_clock;

  BoundGraph graph_;
  PassDurations durations_;
};

}  // namespace

std::unique_ptr<Executable> make_host_executable(const Passes& passes, bool timed) {
  return std::make_unique<HostExecutable>(passes, timed);
}

}  // namespace cugfx::detail
