// `map`, and what the register and map flags mean.

#include "support/interop_test.hpp"
#include "support/stamps.cuh"

namespace cugfx::test {
namespace {

using Mappings = InteropTest;
CUGFX_ON_COMBINATIONS(Mappings);

constexpr float4 green{0, 1, 0, 1};

__host__ __device__ void swap_channels(SurfaceView out, TextureView in, int x, int y) {
  const float4 c = in.sample(static_cast<float>(x) + 0.5f, static_cast<float>(y) + 0.5f);
  out.store(x, y, {c.y, c.x, c.z, c.w});
}

__global__ void swap_kernel(SurfaceView out, TextureView in) {
  swap_channels(out, in, static_cast<int>(threadIdx.x), static_cast<int>(threadIdx.y));
}

TEST_P(Mappings, RenderThenMapThenRenderWithEveryFlag) {
  const Box corner{{}, {3, 2}};
  for (const std::optional<Access> in_flag : {std::optional<Access>{}, {Access::read_only}}) {
    for (const std::optional<Access> out_flag : {std::optional<Access>{}, {Access::write_discard}}) {
      for (const bool at_registration : {false, true}) {
        const auto registered = [&](std::optional<Access> flag) {
          return at_registration && flag ? *flag : Access::read_write;
        };
        const auto in = share({9, 5}, Format::rgba16_float,
                              {.access = registered(in_flag), .surface = false, .gather = at_registration});
        const auto out = share({9, 5}, Format::rgba8_srgb, {.access = registered(out_flag), .gather = false});
        renderer().draw(*in, {{}, {9, 5}}, green);
        {
          const Mapping mapped = gfx().map({{*in, in_flag}, {*out, out_flag}});
          const TextureView texture = mapped.texture(*in, {.normalized = false});
          if (on_gpu()) swap_kernel<<<1, dim3(9, 5)>>>(mapped.surface(*out), texture);
          for (int i = 0; !on_gpu() && i < 45; ++i) swap_channels(mapped.surface(*out), texture, i % 9, i / 9);
        }
        renderer().draw(*out, corner, green);
        EXPECT_TRUE(
            shows(*out, [&](int x, int y) { return corner.contains({{x, y}, 1}) ? green : float4{1, 0, 0, 1}; }));
        EXPECT_TRUE(shows(*in, uniform(green)));
      }
    }
  }
}

TEST_P(Mappings, GiveAnArray) {
  const auto image = share({7, 3}, Format::rgba8_unorm, {.surface = false, .gather = false});
  Mapping mapped = gfx().map({*image});
  if (!on_gpu()) {
    EXPECT_ERROR(unreachable_memory, "no CUDA arrays", mapped.array(*image));
    return;
  }
  const std::vector texels(21, 0x04030201U);
  check(cudaMemcpy2DToArray(mapped.array(*image), 0, 0, texels.data(), 28, 28, 3, cudaMemcpyDefault), "copy");
  mapped.unmap();
  EXPECT_TRUE(shows(*image, uniform(color_of_stamp(0x04030201U))));
}

TEST_P(Mappings, HandBackOnAnException) {
  const auto image = share({4, 4});
  const auto throwing_frame = [&] {
    const Mapping mapped = gfx().map({*image});
    stamp_mapped(on_gpu(), mapped.surface(*image), 7);
    throw std::runtime_error("the user's");
  };
  EXPECT_THROW(throwing_frame(), std::runtime_error);
  EXPECT_TRUE(shows(*image, uniform(color_of_stamp(7))));
  EXPECT_THROW(throwing_frame(), std::runtime_error);
}

TEST_P(Mappings, MayOverlapAndEndInAnyOrder) {
  const auto a = share({4, 4});
  const auto b = share({4, 4});
  Mapping first = gfx().map({*a});
  Mapping second = gfx().map({*b});
  stamp_mapped(on_gpu(), first.surface(*a), 1);
  stamp_mapped(on_gpu(), second.surface(*b), 2);
  first = std::move(second);
  EXPECT_TRUE(shows(*a, uniform(color_of_stamp(1))));
  first.unmap();
  EXPECT_TRUE(shows(*b, uniform(color_of_stamp(2))));
}

TEST_P(Mappings, RefuseMisuse) {
  const auto image = share({4, 4});
  const auto other = share({4, 4});
  Graph graph;
  graph.fill(*image, green);
  EXPECT_ERROR(already_mapped, image->name(), gfx().map({*image, *image}));

  Mapping mapped = gfx().map({{*image, Access::read_only}});
  EXPECT_ERROR(already_mapped, image->name(), gfx().map({*other, *image}));
  EXPECT_ERROR(already_mapped, image->name(), gfx().run(graph));
  EXPECT_ERROR(already_mapped, image->name(), image->resize({8, 8}));
  EXPECT_ERROR(already_mapped, image->name(), image->download());
  EXPECT_ERROR(access_denied, "read_only", mapped.surface(*image));
  EXPECT_ERROR(not_mapped, other->name(), mapped.texture(*other));
  mapped.unmap();
  EXPECT_ERROR(not_mapped, "ended", mapped.const_surface(*image));

  run(graph);
  EXPECT_TRUE(shows(*image, uniform(green)));
}

TEST_P(Mappings, FlagsThatForbidAUseRefuseItAndLoseNothing) {
  const auto read_only = share({4, 4}, Format::rgba8_unorm, {.access = Access::read_only});
  const auto discarded = share({4, 4}, Format::rgba8_unorm, {.access = Access::write_discard});
  const auto no_surface = share({4, 4}, Format::rgba8_unorm, {.surface = false});
  const auto fill = [&](const Image& image) {
    Graph graph;
    graph.fill(image, {1, 1, 1, 1});
    gfx().run(graph);
  };
  renderer().draw(*no_surface, {{}, {4, 4}}, green);
  EXPECT_ERROR(access_denied, "read_only", fill(*read_only));
  EXPECT_ERROR(access_denied, "read_only", gfx().map({{*read_only, Access::read_write}}));
  EXPECT_ERROR(access_denied, "write_discard", gfx().map({{*discarded, Access::read_only}}));
  EXPECT_ERROR(access_denied, "surface", fill(*no_surface));
  EXPECT_TRUE(shows(*no_surface, uniform(green)));
}

}  // namespace
}  // namespace cugfx::test
