// Fills and copies that involve an image.

#include <cugfx/graph.hpp>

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

Argument linear_argument(const RawSlice& buffer, const Image& image, Effect effect) {
  const Description& elements = buffer.resource()->description();
  if (elements.element_size != texel_size(image.format())) {
    fail(ErrorCode::invalid_argument, buffer.name(), "its elements have ", elements.element_size,
         " bytes, but a texel of '", image.name(), "' has ", texel_size(image.format()));
  }
  Argument argument = produced_argument<LinearTexels>([buffer, texels = RawSlice(image.resource())](Space space) {
    const Region region = buffer.resolve(space);
    const bool flat = buffer.resource()->description().rank == 1;
    if (region.extent != (flat ? Extent(texels.size()) : texels.extent())) {
      fail(ErrorCode::invalid_argument, buffer.name(), "its extent ", region.extent, " does not match '", texels.name(),
           "', which is ", texels.extent());
    }
    return LinearTexels{region.data, flat ? texels.extent().width : region.pitch, region.element_size};
  });
  argument.use = {buffer, effect};
  return argument;
}

Argument overwritten(const Image& image) {
  Argument argument = make_argument<SurfaceView>(image);
  argument.use = {RawSlice(image.resource()), Effect::overwrite};
  return argument;
}

template <class To, class From>
std::shared_ptr<PassData> make_texel_copy(const Image& domain, Argument to, Argument from) {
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
  check(cudaLaunchKernel(clear_texels, grid, dim3(32, 8), &arguments, 0, stream), "clear a new image");
}

std::shared_ptr<PassData> make_fill_pass(const Image& destination, const Param<float4>& color) {
  auto pass = make_pixel_pass(destination);
  pass->name = "fill";
  attach_functor<PixelShape, Live<float4>>(*pass, Uniform{});
  pass->add(make_argument<Live<float4>>(color));
  return pass;
}

std::shared_ptr<PassData> make_copy_pass(const Image& destination, const Image& source) {
  if (destination.resource() == source.resource()) {
    fail(ErrorCode::invalid_argument, source.name(), "it cannot be copied onto itself");
  }
  if (destination.format() != source.format()) {
    fail(ErrorCode::invalid_argument, destination.name(), "it is ", destination.format(), " but '", source.name(),
         "' is ", source.format(), "; convert with for_each_pixel");
  }
  Argument from = make_argument<ConstSurfaceView>(source);
  from.write = [write = from.write, to = RawSlice(destination.resource()), texels = RawSlice(source.resource())](
                   Space space, void* out) {
    require_same_extent(to, texels);
    write(space, out);
  };
  return make_texel_copy<SurfaceView, ConstSurfaceView>(destination, overwritten(destination), std::move(from));
}

std::shared_ptr<PassData> make_copy_pass(const Image& destination, const RawSlice& source) {
  return make_texel_copy<SurfaceView, LinearTexels>(destination, overwritten(destination),
                                                    linear_argument(source, destination, Effect::read));
}

std::shared_ptr<PassData> make_copy_pass(const RawSlice& destination, const Image& source) {
  return make_texel_copy<LinearTexels, ConstSurfaceView>(
      source, linear_argument(destination, source, Effect::overwrite), make_argument<ConstSurfaceView>(source));
}

}  // namespace cugfx::detail
