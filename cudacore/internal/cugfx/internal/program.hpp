#pragma once

#include <chrono>
#include <stdexcept>

#include <cugfx/device.hpp>
#include <cugfx/graph.hpp>
#include <cugfx/internal/host_failures.hpp>
#include <cugfx/internal/ordering.hpp>
#include <cugfx/internal/spare_memory.hpp>

namespace cugfx::detail {

using Passes = std::vector<std::shared_ptr<PassData>>;

using PassDurations = std::vector<std::chrono::duration<double, std::micro>>;

/// What a whole graph does with one resource.
struct Claim {
  Resource* resource = nullptr;
  bool writes = false;
  /// The pass that first touches it, if that pass replaces all of one level.
  const PassData* overwriter = nullptr;

  /// The least access that the next run needs.
  [[nodiscard]] Access access() const;
  /// Refuses a use that the resource's sharing flags forbid.
  void require_allowed() const;
};

/// Thrown by a program that can no longer run its graph, to have the graph built again.
struct Outgrown : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A graph as one executor has built it. This is all that the rest of cugfx knows of executors.
class Executable {
 public:
  Executable() = default;
  Executable(const Executable&) = delete;
  Executable& operator=(const Executable&) = delete;
  virtual ~Executable() = default;

  /// Picks up what has changed and queues one run. If it throws, nothing has run, unless the user's code threw on
  /// the host executor.
  virtual void run(cudaStream_t stream, std::span<const Claim> claims) = 0;
  /// Picks up what has changed, and queues nothing. `run` does this itself.
  virtual void prepare() {}
  /// Whether a pass may touch memory that is not among the claims.
  [[nodiscard]] virtual bool reaches_unseen() const { return false; }
  /// Whether the destructor waits for the queued runs, because they call into the program.
  [[nodiscard]] virtual bool waits_as_it_ends() const { return false; }
  /// Of a program built with `timed`, once its last run has finished.
  [[nodiscard]] virtual PassDurations durations() const = 0;
};

std::unique_ptr<Executable> make_host_executable(const Passes& passes, bool timed);
void require_host_form(const PassData& pass);
/// `stats` must outlive the program.
std::unique_ptr<Executable> make_cuda_graph_executable(const Passes& passes, bool timed, GraphStats& stats,
                                                       SpareMemory& spare, std::shared_ptr<HostFailures> failures);

/// What a pass touches. One that may reach memory unseen is ordered with every other. The architecture is the
/// GPU's, as `CodeReader` takes it.
Footprint footprint_of(const PassData& pass, int architecture);

}  // namespace cugfx::detail
