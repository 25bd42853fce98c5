#pragma once

#include <cugfx/commands.hpp>
#include <cugfx/detail/functor_traits.hpp>

namespace cugfx {

namespace detail {

struct GraphData;

/// A pass whose function runs on the host, and takes `Leading` arguments of cugfx's before the user's.
template <class F, std::size_t Leading, class... Sources, std::size_t... Index>
auto make_host_side_pass(std::index_sequence<Index...> /*indices*/, Sources&... sources) {
  auto pass = std::make_shared<PassData>();
  (pass->add(make_argument<HostSideTarget<F, Leading + Index, Sources>>(sources)), ...);
  return Pass<HostSideTarget<F, Leading + Index, Sources>...>(std::move(pass));
}

}  // namespace detail

inline constexpr std::size_t max_passes = 16384;

struct GraphStats {
  /// How often an executor built the graph.
  std::uint64_t instantiations = 0;
  /// How often a node of an instantiated CUDA graph was changed in place.
  std::uint64_t node_updates = 0;
  /// Why it was last built.
  std::string build_reason;
};

/// A frame's work, recorded once and run many times by a `Runner` or a graphics context.
///
/// Passes behave as if run in the order recorded; two run at once only where cugfx can show that
/// neither writes what the other touches.
/// Recording makes no driver call. One thread at a time may use a graph, its parameters and its resources.
class Graph final : public Commands {
 public:
  /// The name labels its NVTX range and its drawing.
  explicit Graph(std::string name = "graph");
  ~Graph();
  Graph(Graph&&) noexcept;
  Graph& operator=(Graph&&) noexcept;

  template <class T>
    requires(!std::is_base_of_v<Handle, T>)
  [[nodiscard]] Param<T> param(const T& initial) const {
    return Param<T>(initial);
  }
  template <class T, int Rank>
  [[nodiscard]] Param<Slice<T, Rank>> param(const Slice<T, Rank>& initial) const {
    return Param<Slice<T, Rank>>(initial);
  }
  [[nodiscard]] Param<Image> param(const Image& initial) const { return Param<Image>(initial); }

  /// Calls `function(arguments...)` on the host at this point of each run. Buffers must be pinned or unified.
  /// It may make no CUDA call. What it throws comes out of the runner's `wait` or the graph's next run, whichever is
  /// first; on `host`, out of the same run.
  template <class F, class... Sources>
  auto host_call(F function, Sources&&... sources) {
    auto pass = detail::make_host_side_pass<F, 0>(std::index_sequence_for<Sources...>{}, sources...);
    pass.name("host_call").on_host(std::move(function));
    pass.data()->kind = detail::PassKind::host_call;

    detail::require_host_memory(*pass.data());
    return add(pass);
  }

  /// Captures the work that `enqueue(stream, arguments...)` queues, such as CUB or cuFFT calls. The arguments
  /// declare what it reads and writes. It is called again when one of them changes. It must queue something, all of it
  /// on that stream, and may neither allocate nor wait.
  template <class F, class... Sources>
  auto capture(F enqueue, Sources&&... sources) {
    auto pass = detail::make_host_side_pass<F, 1>(std::index_sequence_for<Sources...>{}, sources...);
    detail::PassData& data = *pass.name("capture").data();
    data.kind = detail::PassKind::capture;

    data.enqueue = enqueuer(std::move(enqueue), pass);
    return add(pass);
  }

  /// Measures each pass, for `Runner::pass_times`. This keeps passes from overlapping, and rebuilds the graph.
  void time_passes(bool measure);
  /// The passes and their order, for Graphviz.
  [[nodiscard]] std::string to_dot() const;

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] const GraphStats& stats() const;

  /// For cugfx's own layers. Throws after a move.
  [[nodiscard]] detail::GraphData& data() const;

 private:
  template <class F, class... Targets>
  static auto enqueuer(F enqueue, const Pass<Targets...>& /*pass*/) {
    return [enqueue = std::move(enqueue)](cudaStream_t stream, void* const* arguments) mutable {
      detail::call_with<Targets...>(enqueue, arguments, std::index_sequence_for<Targets...>{}, stream);
    };
  }

  void take(const std::shared_ptr<detail::PassData>& pass) override;

  std::unique_ptr<detail::GraphData> data_;
};

}  // namespace cugfx
