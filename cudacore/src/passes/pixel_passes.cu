// The untyped parts of passes that set each pixel of an image.

#include <cugfx/commands.hpp>
#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/passes.hpp>

namespace cugfx::detail {

namespace {

struct Uniform {
  __host__ __device__ float4 operator()(int /*x*/, int /*y*/, int /*z*/, float4 color) const { return color; }
};

struct StoreRun {
  int3 first;
  std::span<const float4> colors;

  __host__ __device__ __forceinline__ void operator()([[maybe_unused]] const SurfaceView& surface) const {
#ifndef __CUDA_ARCH__
    const Format format = surface.format;
    std::byte* out = host_texel(surface, first.x, first.y, first.z);
    for (const float4& color : colors) {
      const Texel texel = encode(format, color);
      std::memcpy(out, &texel, texel_size(format));
      out += texel_size(format);
    }
#endif
  }
};

}  // namespace

std::shared_ptr<PassData> make_pixel_pass(const Image& image, int rank) {
  auto pass =
      make_covering_pass(rank == 2 ? "for_each_pixel" : "for_each_texel", image,
                         {.block = dim3(pixel_lanes, pixel_tile_height)}, {pixel_tile_width, pixel_tile_height});
  pass->kind = PassKind::own_kernel;
  Argument target = produced_argument<PixelTarget>([surface = image.surface(), rank](Space space) {
    const SurfaceView view = surface.resolve(space);
    if (rank == 2 && view.depth > 1) {
      fail(ErrorCode::invalid_argument, surface.name(), "it has ", view.depth,
           " slices; pass one slice(z), or use for_each_texel");
    }
    return PixelTarget(view);
  });
  target.use = {RawSlice(image), Effect::overwrite};
  pass->add(std::move(target));
  return pass;
}

void store_on_host(const SurfaceView& surface, int3 first, std::span<const float4> colors) {
  const StoreRun store{first, colors};
  if (!with_common_format(surface, store)) store(surface);
}

std::shared_ptr<PassData> make_fill_pass(const Image& destination, const Param<float4>& color) {
  auto pass = make_pixel_pass(destination, 3);
  pass->name = "fill";
  attach_functor<PixelShape<3>, Live<float4>>(*pass, Uniform{});
  pass->add(make_argument<Live<float4>>(color));
  return pass;
}

}  // namespace cugfx::detail
