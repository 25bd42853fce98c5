// Copies between two images, or an image and a buffer. They move 16 bytes a thread, in the shape that
// `for_each_pixel` writes.

#include <cugfx/detail/pixel_pass.cuh>

#include "fail.hpp"
#include "image_passes.hpp"
#include "memory_passes.hpp"
#include "resource.hpp"

namespace cugfx::detail {

namespace {

/// One side: rows in linear memory or, where `data` is null, a surface.
struct Texels {
  std::byte* data;
  std::size_t pitch_bytes;
  cudaSurfaceObject_t surface;

  template <class Word>
  __device__ Word* address(int offset, int y) const {
    return reinterpret_cast<Word*>(data + (static_cast<std::size_t>(y) * pitch_bytes) + offset);
  }
  [[nodiscard]] __device__ bool is_aligned(int y) const {
    return reinterpret_cast<std::size_t>(address<std::byte>(0, y)) % wide_store_bytes == 0;
  }

  template <class Word>
  [[nodiscard]] __device__ Word load(int offset, int y) const {
    return data != nullptr ? *address<Word>(offset, y) : surf2Dread<Word>(surface, offset, y, cudaBoundaryModeZero);
  }
  template <class Word>
  __device__ void store(int offset, int y, Word word) const {
    if (data != nullptr) {
      *address<Word>(offset, y) = word;
    } else {
      surf2Dwrite(word, surface, offset, y, cudaBoundaryModeZero);
    }
  }

  [[nodiscard]] __device__ uint4 load_wide(int offset, int y) const {
    if (is_aligned(y)) return load<uint4>(offset, y);
    const unsigned* parts = address<unsigned>(offset, y);
    return {parts[0], parts[1], parts[2], parts[3]};
  }
  __device__ void store_wide(int offset, int y, uint4 word) const {
    if (is_aligned(y)) {
      store(offset, y, word);
      return;
    }
    auto* parts = address<unsigned>(offset, y);
    parts[0] = word.x;
    parts[1] = word.y;
    parts[2] = word.z;
    parts[3] = word.w;
  }
};

struct ImageCopy {
  Texels to;
  Texels from;
  int row_bytes;
  int rows;
  int texel_bytes;
};

/// A block is four warps wide, so that it covers a longer stretch of each row in linear memory.
constexpr dim3 copy_block(pixel_lanes, 16, 4);
constexpr unsigned block_row_bytes = copy_block.x * copy_block.z * wide_store_bytes;

__global__ void __launch_bounds__(threads_per_block) copy_texels(const ImageCopy work) {
  await_predecessors();
  const auto offset = static_cast<int>((blockIdx.x * block_row_bytes) +
                                       (((threadIdx.z * pixel_lanes) + threadIdx.x) * wide_store_bytes));
  const auto y = static_cast<int>((blockIdx.y * blockDim.y) + threadIdx.y);
  if (y >= work.rows) return;
  if (offset + wide_store_bytes <= work.row_bytes) {
    work.to.store_wide(offset, y, work.from.load_wide(offset, y));
    return;
  }
  for (int at = offset; at < work.row_bytes; at += work.texel_bytes) {
    if (work.texel_bytes == 8) {
      work.to.store(at, y, work.from.load<uint2>(at, y));
    } else {
      work.to.store(at, y, work.from.load<unsigned>(at, y));
    }
  }
}

void copy_texels_on_host(const ImageCopy& work) {
  const auto region = [&](const Texels& side) {
    return Region{side.data, {work.row_bytes, work.rows}, 1, side.pitch_bytes};
  };
  copy_on_host(region(work.to), region(work.from));
}

const Description& description_of(const RawSlice& side) { return side.resource()->description(); }

Texels texels_of(const RawSlice& side, Extent extent, Space space) {
  const std::size_t size = description_of(side).element_size;
  if (!description_of(side).format) {
    const Region region = reshaped(side.resolve(space), extent);
    return {region.data, region.pitch * size};
  }
  const SurfaceView surface = SurfaceArg(side, true).resolve(space);
  if (space == Space::host) return {bits_as<std::byte*>(surface.handle), extent.width * size};
  return {.surface = surface.handle};
}

/// `image` is one of the two sides, and an image.
ImageCopy resolve(const RawSlice& image, const RawSlice& other, bool to_image, Space space) {
  const Extent extent = image.extent();
  if (common_extent(image, other) != extent || (description_of(other).format && other.extent() != extent)) {
    fail(ErrorCode::invalid_argument, image.name(), "it is ", extent, ", but '", other.name(), "' is ", other.extent());
  }
  if (image.resource() == other.resource())
    fail(ErrorCode::invalid_argument, image.name(), "it cannot be copied onto itself");
  const auto size = static_cast<int>(description_of(image).element_size);
  return {texels_of(to_image ? image : other, extent, space), texels_of(to_image ? other : image, extent, space),
          static_cast<int>(extent.width) * size, static_cast<int>(extent.height), size};
}

void require_same_texels(const RawSlice& image, const RawSlice& other) {
  const Description& texels = description_of(image);
  const Description& elements = description_of(other);
  if (elements.format && elements.format != texels.format) {
    fail(ErrorCode::invalid_argument, texels.name, "it is ", texels.texel_format(), " but '", elements.name, "' is ",
         elements.texel_format(), "; convert with for_each_pixel");
  }
  if (elements.element_size != texels.element_size) {
    fail(ErrorCode::invalid_argument, elements.name, "its elements have ", elements.element_size,
         " bytes, but a texel of '", texels.name, "' has ", texels.element_size);
  }
}

}  // namespace

std::shared_ptr<PassData> make_image_copy_pass(const RawSlice& destination, const RawSlice& source) {
  const bool to_image = description_of(destination).format.has_value();
  const RawSlice& image = to_image ? destination : source;
  const RawSlice& other = to_image ? source : destination;
  require_same_texels(image, other);

  auto pass = make_covering_pass("copy", image, {.block = copy_block},
                                 {block_row_bytes / description_of(image).element_size, copy_block.y});
  pass->kind = PassKind::own_kernel;
  pass->kernel = reinterpret_cast<const void*>(copy_texels);
  pass->add(produced_argument<ImageCopy>([=](Space space) { return resolve(image, other, to_image, space); }));
  pass->uses = {{destination, Effect::overwrite}, {source, Effect::read}};
  pass->host = [](void* const* arguments) { copy_texels_on_host(argument_at<ImageCopy>(arguments, 0)); };
  return pass;
}

}  // namespace cugfx::detail
