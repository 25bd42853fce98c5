// Fills and copies that involve an image.

#include <cugfx/commands.hpp>

#include "fail.hpp"
#include "image_passes.hpp"
#include "memory_passes.hpp"
#include "resource.hpp"

namespace cugfx::detail {

namespace {

struct Uniform {
  __host__ __device__ float4 operator()(int /*x*/, int /*y*/, float4 color) const { return color; }
};

/// Texels in linear memory, with the interface of a surface.
struct LinearTexels {
  std::byte* data;
  std::size_t pitch;
  std::size_t size;

  [[nodiscard]] __host__ __device__ std::byte* at(int x, int y) const {
    return data + (((static_cast<std::size_t>(y) * pitch) + static_cast<std::size_t>(x)) * size);
  }
  [[nodiscard]] __host__ __device__ Texel load_texel(int x, int y) const {
    if (size == 16) return *reinterpret_cast<const uint4*>(at(x, y));
    if (size == 4) return {*reinterpret_cast<const unsigned*>(at(x, y)), 0, 0, 0};
    const uint2 words = *reinterpret_cast<const uint2*>(at(x, y));
    return {words.x, words.y, 0, 0};
  }
  __host__ __device__ void store_texel(int x, int y, Texel texel) const {
    if (size == 16) {
      *reinterpret_cast<uint4*>(at(x, y)) = texel;
    } else if (size == 8) {
      *reinterpret_cast<uint2*>(at(x, y)) = {texel.x, texel.y};
    } else {
      *reinterpret_cast<unsigned*>(at(x, y)) = texel.x;
    }
  }
};

template <class To, class From>
struct CopyTexel {
  __host__ __device__ void operator()(int x, int y, const To& to, const From& from) const {
    to.store_texel(x, y, from.load_texel(x, y));
  }
};

Argument linear_argument(const RawSlice& buffer, const RawSlice& image, Effect effect) {
  const std::size_t element_size = buffer.resource()->description().element_size;
  const std::size_t texel_size = image.resource()->description().element_size;
  if (element_size != texel_size) {
    fail(ErrorCode::invalid_argument, buffer.name(), "its elements have ", element_size, " bytes, but a texel of '",
         image.name(), "' has ", texel_size);
  }
  Argument argument = produced_argument<LinearTexels>([=](Space space) {
    const Region region = reshaped(buffer.resolve(space), common_extent(image, buffer));
    return LinearTexels{region.data, region.pitch, region.element_size};
  });
  argument.use = {buffer, effect};
  return argument;
}

/// The sizes are compared at each run.
template <class Target>
Argument surface_argument(const RawSlice& image, const RawSlice& other_side, Effect effect) {
  Argument argument = produced_argument<Target>([=, surface = SurfaceArg(image, true)](Space space) -> Target {
    const bool to_image = other_side.resource()->description().format.has_value();
    if (common_extent(image, other_side) != image.extent() || (to_image && other_side.extent() != image.extent())) {
      fail(ErrorCode::invalid_argument, image.name(), "it is ", image.extent(), ", but '", other_side.name(), "' is ",
           other_side.extent());
    }
    if (image.resource() == other_side.resource())
      fail(ErrorCode::invalid_argument, image.name(), "it cannot be copied onto itself");
    return surface.resolve(space);
  });
  argument.use = {image, effect};
  return argument;
}

template <class To, class From>
std::shared_ptr<PassData> make_texel_copy(const RawSlice& domain, Argument to, Argument from) {
  auto pass = make_each_pass(domain, 2);
  pass->name = "copy";
  attach_functor<EachShape<2>, To, From>(*pass, CopyTexel<To, From>{});
  pass->add(std::move(to));
  pass->add(std::move(from));
  return pass;
}

__global__ void clear_texels(SurfaceView surface) {
  surface.store_texel(static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x),
                      static_cast<int>((blockIdx.y * blockDim.y) + threadIdx.y), Texel{});
}

}  // namespace

void clear_surface(const SurfaceView& surface, cudaStream_t stream) {
  SurfaceView argument = surface;
  void* arguments = &argument;
  const dim3 grid(static_cast<unsigned>(surface.width + 31) / 32, static_cast<unsigned>(surface.height + 7) / 8);
  check(cudaLaunchKernel(reinterpret_cast<const void*>(clear_texels), grid, dim3(32, 8), &arguments, 0, stream),
        "clear a new image");
}

std::shared_ptr<PassData> make_fill_pass(const Image& destination, const Param<float4>& color) {
  auto pass = make_pixel_pass(destination);
  pass->name = "fill";
  attach_functor<PixelShape, Live<float4>>(*pass, Uniform{});
  pass->add(make_argument<Live<float4>>(color));
  return pass;
}

std::shared_ptr<PassData> make_image_copy_pass(const RawSlice& destination, const RawSlice& source) {
  const std::optional<Format> to = destination.resource()->description().format;
  const std::optional<Format> from = source.resource()->description().format;
  if (!to) {
    return make_texel_copy<LinearTexels, ConstSurfaceView>(
        source, linear_argument(destination, source, Effect::overwrite),
        surface_argument<ConstSurfaceView>(source, destination, Effect::read));
  }
  Argument target = surface_argument<SurfaceView>(destination, source, Effect::overwrite);
  if (!from) {
    return make_texel_copy<SurfaceView, LinearTexels>(destination, std::move(target),
                                                      linear_argument(source, destination, Effect::read));
  }
  if (*to != *from) {
    fail(ErrorCode::invalid_argument, destination.name(), "it is ", *to, " but '", source.name(), "' is ", *from,
         "; convert with for_each_pixel");
  }
  return make_texel_copy<SurfaceView, ConstSurfaceView>(
      destination, std::move(target), surface_argument<ConstSurfaceView>(source, destination, Effect::read));
}

}  // namespace cugfx::detail
