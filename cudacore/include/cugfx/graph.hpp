#pragma once

#include <cugfx/detail/builtin_passes.hpp>
#include <cugfx/pass.hpp>

#ifdef __CUDACC__
#include <cugfx/detail/functor_pass.cuh>
#endif

namespace cugfx {

namespace detail {
struct GraphData;
}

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
/// Passes behave as if run in the order recorded; those that share no written memory may run at once.
/// Recording makes no driver call. One thread at a time may use a graph, its parameters and its resources.
class Graph {
 public:
  Graph();
  ~Graph();
  Graph(Graph&&) noexcept;
  Graph& operator=(Graph&&) noexcept;

  template <class T>
  [[nodiscard]] Param<T> param(const T& initial) const {
    return Param<T>(initial);
  }

  /// Calls `functor(index, arguments...)` over a count or 1D buffer, and `functor(x, y, arguments...)` over an
  /// extent, 2D buffer or image. `over` gives only the size. Needs a CUDA compiler.
  template <class Over = Extent, class F, class... Sources>
  auto for_each(const Over& over, F functor, Sources&&... sources);

  /// Sets each pixel to `functor(x, y, arguments...)`, a linear `float4`, `float3` or `float`, encoded to the
  /// image's format. Needs a CUDA compiler.
  template <class F, class... Sources>
  auto for_each_pixel(const Image& image, F functor, Sources&&... sources);

  /// Launches a `__global__` function, sized by a `Launch` or a `Cover`.
  template <class Size = Launch, class... Targets, class... Sources>
  Pass<Targets...> kernel(void (*function)(Targets...), const Size& size, const Sources&... sources) {
    static_assert(sizeof...(Targets) == sizeof...(Sources), "the kernel takes another number of arguments");
    auto pass = detail::make_kernel_pass(size);
    pass->kernel = reinterpret_cast<const void*>(function);
    (pass->add(detail::make_argument<Targets>(sources)), ...);
    return add(Pass<Targets...>(std::move(pass)));
  }

  template <class T, int Rank>
  Pass<> fill(const Slice<T, Rank>& destination, const Param<T>& value) {
    static_assert(sizeof(T) <= detail::max_fill_element_size, "fill larger elements with for_each");
    return add(Pass<>(detail::make_fill_pass(destination, value.state())));
  }
  template <class T, int Rank>
  Pass<> fill(const Slice<T, Rank>& destination, const std::type_identity_t<T>& value) {
    return fill(destination, Param<T>(value));
  }
  Pass<> fill(const Image& destination, const Param<float4>& color) {
    return add(Pass<>(detail::make_fill_pass(destination, color)));
  }
  Pass<> fill(const Image& destination, float4 color) { return fill(destination, Param<float4>(color)); }

  /// The extents must be equal at each run, and the two sides must not overlap.
  template <class T, class Source, int Rank>
    requires std::is_same_v<T, std::remove_const_t<Source>>
  Pass<> copy(const Slice<T, Rank>& destination, const Slice<Source, Rank>& source) {
    return add(Pass<>(detail::make_copy_pass(destination, source)));
  }
  /// Images need the same format.
  Pass<> copy(const Image& destination, const Image& source) {
    return add(Pass<>(detail::make_copy_pass(destination, source)));
  }
  /// An element is one stored texel. A 1D buffer holds tightly packed rows.
  Pass<> copy(const Image& destination, const detail::RawSlice& source) {
    return add(Pass<>(detail::make_copy_pass(destination, source)));
  }
  template <class T, int Rank>
    requires(!std::is_const_v<T>)
  Pass<> copy(const Slice<T, Rank>& destination, const Image& source) {
    return add(Pass<>(detail::make_copy_pass(destination, source)));
  }

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] const GraphStats& stats() const;

  /// For cugfx's own layers. Throws after a move.
  [[nodiscard]] detail::GraphData& data() const;

 private:
  template <class... Targets>
  Pass<Targets...> add(Pass<Targets...> pass) {
    append(pass.data());
    return pass;
  }
  void append(const std::shared_ptr<detail::PassData>& pass);

  std::unique_ptr<detail::GraphData> data_;
};

#ifdef __CUDACC__
template <class Over, class F, class... Sources>
auto Graph::for_each(const Over& over, F functor, Sources&&... sources) {
  constexpr int rank = decltype(detail::rank_of(over))::value;
  return add(detail::complete_functor_pass<detail::EachShape<rank>>(
      detail::make_each_pass(over, rank), std::move(functor), std::index_sequence_for<Sources...>{}, sources...));
}

template <class F, class... Sources>
auto Graph::for_each_pixel(const Image& image, F functor, Sources&&... sources) {
  return add(detail::complete_functor_pass<detail::PixelShape>(detail::make_pixel_pass(image), std::move(functor),
                                                               std::index_sequence_for<Sources...>{}, sources...));
}
#endif

}  // namespace cugfx
