#pragma once

#include <cugfx/buffer.hpp>
#include <cugfx/detail/builtin_passes.hpp>
#include <cugfx/error.hpp>
#include <cugfx/pass.hpp>

#ifdef __CUDACC__
#include <cugfx/detail/functor_pass.cuh>
#endif

namespace cugfx {

/// The calls that a `Graph` records and that `Immediate` carries out at once.
class Commands {
 public:
#ifdef __CUDACC__
  /// Calls `functor(index, arguments...)` over a count or 1D buffer, `functor(x, y, arguments...)` over an extent,
  /// 2D buffer or image, and `functor(x, y, z, arguments...)` over a `Volume` or 3D buffer. `over` gives only the
  /// size, and may be a parameter.
  template <class Over = Extent, class F, class... Sources>
  auto for_each(const Over& over, F functor, Sources&&... sources) {
    constexpr int rank = decltype(detail::rank_of(over))::value;
    return add(detail::complete_functor_pass<detail::EachShape<rank>>(
        detail::make_each_pass(detail::domain_of(over), rank), std::move(functor),
        std::index_sequence_for<Sources...>{}, sources...));
  }

  /// Sets each pixel to `functor(x, y, arguments...)`, a linear `float4`, `float3` or `float`, encoded to the
  /// image's format.
  template <class F, class... Sources>
  auto for_each_pixel(const Image& image, F functor, Sources&&... sources) {
    return add(detail::complete_functor_pass<detail::PixelShape<2>>(
        detail::make_pixel_pass(image, 2), std::move(functor), std::index_sequence_for<Sources...>{}, sources...));
  }

  /// The same with `functor(x, y, z, arguments...)`, for an image with any number of slices.
  template <class F, class... Sources>
  auto for_each_texel(const Image& image, F functor, Sources&&... sources) {
    return add(detail::complete_functor_pass<detail::PixelShape<3>>(
        detail::make_pixel_pass(image, 3), std::move(functor), std::index_sequence_for<Sources...>{}, sources...));
  }
#endif

  /// Launches a `__global__` function, sized by a `Launch`, a `Param<Launch>` or a `Cover`.
  template <class Size = Launch, class... Targets, class... Sources>
  Pass<Targets...> kernel(void (*function)(Targets...), const Size& size, const Sources&... sources) {
    static_assert(sizeof...(Targets) == sizeof...(Sources), "the kernel takes another number of arguments");
    auto pass = detail::make_kernel_pass(size);
    if (function == nullptr) throw Error(ErrorCode::invalid_argument, pass->name, "the kernel is null");
    pass->kernel = reinterpret_cast<const void*>(function);
    (pass->add(detail::make_argument<Targets>(sources)), ...);
    return add(Pass<Targets...>(std::move(pass)));
  }

  template <class T, int Rank>
    requires(!std::is_const_v<T>)
  Pass<> fill(const Slice<T, Rank>& destination, const Param<T>& value) {
    return add(Pass<>(detail::make_fill_pass(destination, value.state())));
  }
  template <class T, int Rank>
    requires(!std::is_const_v<T>)
  Pass<> fill(const Slice<T, Rank>& destination, const std::type_identity_t<T>& value) {
    return fill(destination, Param<T>(value));
  }
  Pass<> fill(const Image& destination, const Param<float4>& color) {
    return add(Pass<>(detail::make_fill_pass(destination, color)));
  }
  Pass<> fill(const Image& destination, float4 color) { return fill(destination, Param<float4>(color)); }

  /// Bytes are copied as they are, and the two sides must not overlap. At each run they must have the same size:
  /// equal extents, or as many bytes where one side is a range or a 1D buffer, which then holds packed rows.
  Pass<> copy(const CopyDestination& destination, const CopySource& source) {
    return add(Pass<>(detail::make_copy_pass(destination.end(), source.end())));
  }

  /// For cugfx's own layers.
  template <class... Targets>
  Pass<Targets...> add(Pass<Targets...> pass) {
    take(pass.data());
    return pass;
  }

 protected:
  Commands() = default;
  Commands(Commands&&) = default;
  Commands& operator=(Commands&&) = default;
  ~Commands() = default;

 private:
  virtual void take(const std::shared_ptr<detail::PassData>& pass) = 0;
};

/// Carries out each call as it is made: `cugfx::Immediate(stream).fill(buffer, 0)`.
class Immediate final : public Commands {
 public:
  explicit Immediate(OptionalStream stream = {}) : stream_(stream) {}

 private:
  void take(const std::shared_ptr<detail::PassData>& pass) override;

  OptionalStream stream_;
};

}  // namespace cugfx
