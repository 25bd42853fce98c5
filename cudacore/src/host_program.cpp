// The host executor.

#include <omp.h>

#include "bound_graph.hpp"
#include "fail.hpp"

namespace cugfx::detail {

namespace {

class HostProgram final : public Program {
 public:
  explicit HostProgram(const Passes& passes) : graph_(passes, Space::host) {}

  void run(cudaStream_t /*stream*/) override {
    for (const BoundPass& pass : graph_.passes()) {
      if (!pass.data().host) {
        fail(ErrorCode::unsupported_pass, pass.data().name,
             "the host executor cannot run device code; give the pass a stand-in with on_host");
      }
    }
    graph_.refresh();
    for (BoundPass& pass : graph_.passes()) {
      if (!pass.idle()) pass.data().host(pass.arguments());
    }
  }

 private:
  BoundGraph graph_;
};

}  // namespace

std::unique_ptr<Program> make_host_program(const Passes& passes) { return std::make_unique<HostProgram>(passes); }

void parallel_for(std::size_t count, std::size_t cost, const RangeWork& range) {
  constexpr std::size_t least_parallel_work = 8192;
#pragma omp parallel if (count * cost >= least_parallel_work)
  {
    const auto threads = static_cast<std::size_t>(omp_get_num_threads());
    const auto thread = static_cast<std::size_t>(omp_get_thread_num());
    range(count * thread / threads, count * (thread + 1) / threads);
  }
}

}  // namespace cugfx::detail
