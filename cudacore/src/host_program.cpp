// The host executor.

#include <algorithm>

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
  constexpr std::size_t work_per_piece = 4096;
  constexpr std::size_t most_pieces = 256;
  const std::size_t pieces = std::min({count, (count * cost / work_per_piece) + 1, most_pieces});
#pragma omp parallel for schedule(dynamic) if (pieces > 2)
  for (std::size_t piece = 0; piece < pieces; ++piece) range(count * piece / pieces, count * (piece + 1) / pieces);
}

}  // namespace cugfx::detail
