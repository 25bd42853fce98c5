// Every format and shape, by every API, route, executor and owner. One side writes a pattern of the coordinates, and
// the other checks every texel of every level and slice.

#include <algorithm>

#include "support/gl_renderer.hpp"
#include "support/interop_test.hpp"
#include "support/spies.hpp"
#include "support/texel_model.hpp"

namespace cugfx::test {
namespace {

/// The pattern, over a format's range.
struct Coordinates {
  using plain_data = void;
  float2 span;
  int seed;

  __host__ __device__ float4 operator()(int x, int y, int z) const {
    const float4 unit = Pattern{}((x * 3) + (z * 59), (y * 5) + (z * 7), seed + (y * 31));
    const auto spread = [this](float value) { return fmaf(span.y - span.x, value, span.x); };
    return {spread(unit.x), spread(unit.y), spread(unit.z), spread(unit.w)};
  }
};

struct LoadTexel {
  __host__ __device__ void operator()(int x, int y, int z, ConstSurfaceView level, View3D<float4> seen) const {
    seen(x, y, z) = level.load(x, y, z);
  }
};

/// At the texel's centre, through the whole chain.
struct SampleTexel {
  __host__ __device__ void operator()(int x, int y, int z, TextureView chain, int level, View3D<float4> seen) const {
    const auto centre = [](int index, std::size_t side) {
      return (static_cast<float>(index) + 0.5f) / static_cast<float>(side);
    };
    float3 at{centre(x, seen.width()), centre(y, seen.height()), centre(z, seen.depth())};
    const bool cube = chain.kind == ArrayKind::cube;
    if (cube) {
      // The table in the OpenGL and Vulkan specifications.
      const float s = (2 * at.x) - 1;
      const float t = (2 * at.y) - 1;
      const float3 directions[] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}};
      at = directions[z % 6];
    }
    seen(x, y, z) = chain.sample(at, cube ? z / 6 : z, static_cast<float>(level));
  }
};

/// A level's bytes, and the colour of each texel.
struct Contents {
  Contents(const Image& level, int seed) {
    const Extent size = whole_extent(level);
    const Format format = level.format();
    if (format_info(format).compressed()) {
      fill_with_blocks(size, format, seed);
      return;
    }
    const TexelModel model(format);
    const Coordinates pattern{model.span(), seed};
    for (std::size_t i = 0; i < size.count(); ++i) {
      const auto [x, y, z] = position(i, size);
      const Texel texel = encode(format, pattern(x, y, z));
      const auto stored = std::as_bytes(std::span(&texel, 1)).first(texel_size(format));
      bytes.insert(bytes.end(), stored.begin(), stored.end());
      colors.push_back(model.linear(model.stored(stored)));
    }
  }

  static int3 position(std::size_t index, Extent size) {
    return {static_cast<int>(index % size.width), static_cast<int>(index / size.width % size.height),
            static_cast<int>(index / size.width / size.height)};
  }

  void fill_with_blocks(Extent size, Format format, int seed) {
    for (std::size_t i = 0; i < size.count(); ++i) {
      const auto [x, y, z] = position(i, size);
      const UniformBlock block(format, static_cast<unsigned>(seed + (x / 4) + (y / 4 * 11) + (z * 37)));
      if (x % 4 == 0 && y % 4 == 0) bytes.insert(bytes.end(), block.bytes.begin(), block.bytes.end());
      colors.push_back(block.color);
    }
  }

  std::vector<std::byte> bytes;
  std::vector<float4> colors;
};

class Sweep : public InteropTest {
 protected:
  void sweep(ImageDesc desc) {
    for (const Format format : all_formats) {
      desc.format = format;
      SCOPED_TRACE(to_string(format));
      const FormatInfo info = format_info(format);
      const bool exists = (!info.compressed() || desc.kind != ArrayKind::line) &&
                          (!(info.compressed() || info.has_depth()) || desc.kind != ArrayKind::volume);
      if (!exists || !renderer().supports(desc)) {
        EXPECT_ERROR(unsupported_format, to_string(format), renderer().share_image(desc, {}, Owner::cugfx));
        continue;
      }
      for (const Owner owner : {Owner::cugfx, Owner::application}) {
        // On OpenGL only cugfx's own images can be external, and they are not registered unless they can be.
        const bool is_gl = GetParam().api == Api::gl;
        if (is_gl && GetParam().route == Route::external && owner == Owner::application) continue;
        if (GetParam().route == Route::registered && owner == Owner::cugfx && !route_carries(desc)) continue;
        SCOPED_TRACE(owner == Owner::cugfx ? "made by cugfx" : "the application's");
        EXPECT_NO_THROW(check_both_ways(*share_as(desc, owner), owner));
        renderer().free_own_images();
      }
    }
  }

  void check_both_ways(const Image& image, Owner owner) {
    if (owner == Owner::cugfx) {
      const std::vector<std::byte> last = renderer().read_level(image, image.level_count() - 1);
      EXPECT_EQ(std::ranges::count(last, std::byte{}), std::ssize(last)) << "a new image is zeroed";
    }
    if (format_info(image.format()).compressed()) {
      copy_blocks_both_ways(image);
    } else {
      write_with_cuda(image);
    }
    read_with_cuda(image);
  }

 private:
  /// What the manual says cannot run in the queue must fall back, and all else must not.
  void run_expecting(const Graph& graph, const Image& image, bool fits_the_queue) {
    const RunInfo info = gfx().run(graph);
    const bool falls_back =
        executor() == Executor::in_queue && (!fits_the_queue || gfx().route(image).route == Route::staged);
    EXPECT_EQ(info.executor, falls_back ? Executor::cuda_graph : executor()) << info.reason;
  }

  void write_with_cuda(const Image& image) {
    const float2 span = TexelModel(image.format()).span();
    Graph graph;
    for (int level = 0; level < image.level_count(); ++level)
      graph.for_each_texel(image.level(level), Coordinates{span, level});
    run_expecting(graph, image, !format_info(image.format()).has_depth());
    for (int level = 0; level < image.level_count(); ++level) {
      const Extent size = whole_extent(image.level(level));
      const auto height = static_cast<int>(size.height);
      const auto picture = [&](int x, int row) { return Coordinates{span, level}(x, row % height, row / height); };
      EXPECT_TRUE(test::shows(renderer().read_level(image, level), size, image.format(), picture))
          << "CUDA wrote level " << level;
    }
  }

  void copy_blocks_both_ways(const Image& image) {
    for (int level = 0; level < image.level_count(); ++level)
      image.level(level).upload(Contents(image.level(level), level).bytes);
    for (int level = 0; level < image.level_count(); ++level)
      EXPECT_TRUE(renderer().read_level(image, level) == Contents(image.level(level), level).bytes)
          << "CUDA wrote level " << level;
  }

  void read_with_cuda(const Image& image) {
    const FormatInfo info = format_info(image.format());
    std::vector<Contents> written;
    Graph loads;
    Graph samples;
    const int levels = image.level_count();
    const Extent base = whole_extent(image);
    // Loads in the upper half, and samples in the lower; the levels side by side.
    if (!seen_) seen_ = gfx().working_buffer<float4, 3>(0);
    seen_.resize({base.width * static_cast<std::size_t>(levels), 2 * base.height, base.depth});
    const auto seen = [&](int level, std::size_t half) {
      return seen_.slice({base.width * static_cast<std::size_t>(level), half * base.height, 0},
                         whole_extent(image.level(level)));
    };
    for (int level = 0; level < levels; ++level) {
      const Image part = image.level(level);
      renderer().write_level(image, level, written.emplace_back(part, 100 + level).bytes);
      if (!info.compressed()) loads.for_each(Volume{part}, LoadTexel{}, part, seen(level, 0));
      samples.for_each(Volume{part}, SampleTexel{}, image.texture({.filter = cudaFilterModePoint}), level,
                       seen(level, 1));
    }
    if (!info.compressed()) run_expecting(loads, image, !info.has_depth());
    const ImageDesc desc = image.desc();
    const bool sampled = on_gpu() || !info.compressed();
    if (sampled)
      run_expecting(samples, image, desc.kind != ArrayKind::line && (desc.kind != ArrayKind::cube || desc.layers == 0));
    if (!sampled) EXPECT_ERROR(unsupported_format, "cannot sample", gfx().run(samples));

    for (int level = 0; level < levels; ++level) {
      const Contents& expected = written[static_cast<std::size_t>(level)];
      // The texture unit's sRGB table and its decoding of blocks are approximate.
      const bool rough = info.compressed() || info.encoding == Encoding::srgb8;
      if (!info.compressed())
        EXPECT_TRUE(matches(seen(level, 0).download(), expected.colors, 1e-5f)) << "CUDA loaded level " << level;
      if (sampled)
        EXPECT_TRUE(matches(seen(level, 1).download(), expected.colors, rough ? 8e-3f : 1e-5f))
            << "CUDA sampled level " << level;
    }
    const int last = levels - 1;
    EXPECT_TRUE(image.level(last).download() == written.back().bytes || info.encoding == Encoding::unorm24);
  }

  static ::testing::AssertionResult matches(const std::vector<float4>& seen, const std::vector<float4>& expected,
                                            float tolerance) {
    for (std::size_t i = 0; i < expected.size(); ++i) {
      for (const auto channel : {&float4::x, &float4::y, &float4::z, &float4::w}) {
        if (std::abs(seen.at(i).*channel - expected[i].*channel) <=
            tolerance * std::max(1.0f, std::abs(expected[i].*channel)))
          continue;
        return ::testing::AssertionFailure()
               << "texel " << i << " has " << seen[i].*channel << ", not " << expected[i].*channel;
      }
    }
    return ::testing::AssertionSuccess();
  }

  Buffer3D<float4> seen_;
};
CUGFX_ON_COMBINATIONS(Sweep);

TEST_P(Sweep, Lines) { sweep({.extent = 133, .kind = ArrayKind::line, .levels = 3}); }
TEST_P(Sweep, LayeredLines) { sweep({.extent = 77, .kind = ArrayKind::line, .layers = 3, .levels = 2}); }
TEST_P(Sweep, Planes) { sweep({.extent = {33, 17}}); }
TEST_P(Sweep, PlanesWithAllLevels) { sweep({.extent = {67, 21}, .levels = 7}); }
TEST_P(Sweep, LayeredPlanes) { sweep({.extent = {35, 19}, .layers = 3, .levels = 3}); }
TEST_P(Sweep, Volumes) { sweep({.extent = {19, 11, 5}, .kind = ArrayKind::volume, .levels = 3}); }
TEST_P(Sweep, Cubes) { sweep({.extent = {19, 19}, .kind = ArrayKind::cube, .levels = 2}); }
TEST_P(Sweep, LayeredCubes) { sweep({.extent = {17, 17}, .kind = ArrayKind::cube, .layers = 2, .levels = 3}); }

TEST_P(Sweep, OneTexelAndSizesThatTakeSeveralStrips) {
  for (const ImageDesc& desc :
       std::vector<ImageDesc>{{.extent = {1, 1}},
                              {.extent = {1121, 681}, .levels = 11},
                              {.extent = {333, 77}, .layers = 5, .levels = 3},
                              {.extent = {9, 9}, .layers = 1, .levels = 2},
                              {.extent = {61, 53, 47}, .format = Format::rgba32_float, .kind = ArrayKind::volume}}) {
    SCOPED_TRACE(to_string(desc.extent));
    check_both_ways(*share_as(desc, Owner::cugfx), Owner::cugfx);
  }
}

/// The kinds of image that only OpenGL has, which are always the application's.
class GlSweep : public Sweep {
 protected:
  void sweep_objects(GLenum target) {
    gl::Context& context = static_cast<GlRenderer&>(renderer()).context();
    for (const Format format : uncompressed_formats()) {
      const ImageDesc desc{{37, 13}, format};
      const bool unrenderable = format == Format::rgb9e5_float || to_string(format).ends_with("snorm");
      if (!renderer().supports(desc) || (target == GL_RENDERBUFFER && unrenderable)) continue;
      SCOPED_TRACE(to_string(format));
      const GLenum internal = gl::native_format(format).internal_format;
      const Sharing flags = route_carries(desc) ? sharing() : Sharing{};
      GLuint name = 0;
      if (target == GL_RENDERBUFFER) {
        glCreateRenderbuffers(1, &name);
        glNamedRenderbufferStorage(name, internal, 37, 13);
        check_both_ways(context.register_renderbuffer(name, flags, format), Owner::application);
      } else {
        glCreateTextures(target, 1, &name);
        glTextureStorage2D(name, 1, internal, 37, 13);
        check_both_ways(context.register_texture(name, flags, format), Owner::application);
      }
    }
  }
};
CUGFX_ON_COMBINATIONS(GlSweep,
                      [](const Combination& each) { return each.api == Api::gl && each.route != Route::external; });

TEST_P(GlSweep, Rectangles) { sweep_objects(GL_TEXTURE_RECTANGLE); }
TEST_P(GlSweep, Renderbuffers) { sweep_objects(GL_RENDERBUFFER); }

TEST_P(GlSweep, WithTheCopiesOfOpenGl33) {
  spies().old_gl = true;
  reopen_context();
  spies().old_gl = false;
  sweep({.extent = {19, 19}, .kind = ArrayKind::cube, .levels = 2});
  sweep_objects(GL_RENDERBUFFER);
  for (const ImageDesc& desc : {ImageDesc{.extent = {1121, 681}, .layers = 2, .levels = 3},
                                ImageDesc{.extent = 77, .kind = ArrayKind::line, .layers = 3}})
    check_both_ways(*share_as(desc, Owner::cugfx), Owner::cugfx);
}

}  // namespace
}  // namespace cugfx::test
