// Arrays of every kind, and textures and surfaces on them.

#include <gmock/gmock.h>

#include <numeric>

#include "support/errors.hpp"
#include "support/gpu.hpp"
#include "support/spies.hpp"

namespace cugfx::test {
namespace {

using ::testing::ElementsAre;

using Arrays = GpuTest;

std::vector<float> counting(std::size_t count, float first = 0) {
  std::vector<float> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

void upload(const ArraySlice& destination, const std::vector<float>& texels) { Immediate().copy(destination, texels); }

enum class Fetch : std::uint8_t {
  line,
  plane,
  volume,
  line_layer,
  plane_layer,
  cube,
  cube_layer,
  level,
  indexed,
  gather
};

/// At x, y, z, layer or level.
__global__ void fetch(float* out, cudaTextureObject_t t, Fetch how, float4 at) {
  const auto layer = static_cast<int>(at.w);
  if (how == Fetch::line) *out = tex1D<float>(t, at.x);
  if (how == Fetch::plane) *out = tex2D<float>(t, at.x, at.y);
  if (how == Fetch::volume) *out = tex3D<float>(t, at.x, at.y, at.z);
  if (how == Fetch::line_layer) *out = tex1DLayered<float>(t, at.x, layer);
  if (how == Fetch::plane_layer) *out = tex2DLayered<float>(t, at.x, at.y, layer);
  if (how == Fetch::cube) *out = texCubemap<float>(t, at.x, at.y, at.z);
  if (how == Fetch::cube_layer) *out = texCubemapLayered<float>(t, at.x, at.y, at.z, layer);
  if (how == Fetch::level) *out = tex2DLod<float>(t, at.x, at.y, at.w);
  if (how == Fetch::indexed) *out = tex1Dfetch<float>(t, static_cast<int>(at.x));
  if (how == Fetch::gather) *out = tex2Dgather<float4>(t, at.x, at.y).y;
}

float fetched(const Texture& texture, Fetch how, float4 at) {
  const auto out = make_value(-1.0f);
  Immediate().kernel(fetch, {}, out, texture, how, at);
  return out.get();
}

constexpr Sampler texel_by_texel{.filter = cudaFilterModePoint, .normalized = false};

TEST_F(Arrays, EveryKindKeepsItsTexelsAndDescribesItself) {
  struct Case {
    ArrayKind kind;
    Extent extent;
    std::size_t layers;
    Fetch how;
    float4 at;
    float expected;
  };
  for (const Case& c : std::initializer_list<Case>{{ArrayKind::line, 5, 0, Fetch::line, {3}, 3},
                                                   {ArrayKind::plane, {5, 3}, 0, Fetch::plane, {3, 2}, 13},
                                                   {ArrayKind::volume, {5, 3, 2}, 0, Fetch::volume, {3, 2, 1}, 28},
                                                   {ArrayKind::line, 5, 4, Fetch::line_layer, {3, 0, 0, 2}, 13},
                                                   {ArrayKind::plane, {5, 3}, 2, Fetch::plane_layer, {3, 2, 0, 1}, 28},
                                                   {ArrayKind::cube, {3, 3}, 0, Fetch::cube, {0, -1, 0}, 31},
                                                   {ArrayKind::cube, {3, 3}, 2, Fetch::cube_layer, {0, 0, 1, 1}, 94}}) {
    const Array array({c.kind, c.extent, Format::r32_float, c.layers});
    const std::vector<float> texels = counting(ArraySlice(array).box().extent.count());
    std::vector<float> back(texels.size());
    Immediate().copy(array, texels);
    Immediate().copy(back, array);
    EXPECT_EQ(back, texels);
    const Sampler sampler{.filter = cudaFilterModePoint, .normalized = c.kind == ArrayKind::cube};
    EXPECT_EQ(fetched(Texture(array, sampler), c.how, c.at), c.expected);

    const ArrayDesc seen = Array::borrow(array.native()).desc();
    EXPECT_TRUE(seen.kind == c.kind && seen.extent == c.extent && seen.layers == c.layers);
    EXPECT_EQ(seen.flags, array.flags());
    EXPECT_EQ(seen.texel.format(), Format::r32_float);
  }
}

TEST_F(Arrays, FacesAndLayersGoByName) {
  const Array cubes({ArrayKind::cube, {1, 1}, Format::r32_float, 2});
  upload(cubes.layer(0), counting(6));
  upload(cubes.layer(1), counting(6, 10));
  Immediate().copy(cubes.face(cudaGraphicsCubeFaceNegativeZ, 1), cubes.face(cudaGraphicsCubeFacePositiveY));
  const Texture texture(cubes, {.filter = cudaFilterModePoint});
  EXPECT_EQ(fetched(texture, Fetch::cube_layer, {0, 0, -1, 1}), 2);
  EXPECT_EQ(fetched(texture, Fetch::cube_layer, {-1, 0, 0, 1}), 11);

  Graph graph;
  graph.copy(cubes.layer(0), cubes.layer(1));
  Runner().run(graph);
  EXPECT_EQ(fetched(texture, Fetch::cube_layer, {-1, 0, 0, 0}), 11);
  EXPECT_ERROR(invalid_argument, "overlap", graph.copy(cubes.layer(0), cubes));
  EXPECT_ERROR(out_of_range, "no layer 2", cubes.face(cudaGraphicsCubeFacePositiveX, 2));
}

TEST_F(Arrays, LevelsAndTexturesKeepTheirMipChainAlive) {
  auto chain = std::make_unique<MipmappedArray>(ArrayDesc{.extent = {8, 3}, .texel = Format::r32_float});
  ASSERT_EQ(chain->level_count(), 4);
  EXPECT_EQ(MipmappedArray::borrow(chain->native()).level(2).extent(), Extent(2, 1));
  for (unsigned level = 0; level < 4; ++level) {
    const std::vector texels(chain->level(level).extent().count(), static_cast<float>(10 * level));
    Immediate().copy(chain->level(level), texels);
  }
  EXPECT_ERROR(out_of_range, "no level 4", chain->level(4));
  const Texture all(*chain);
  const cudaResourceViewDesc upper{cudaResViewFormatFloat1, 8, 3, 0, 2, 3};
  const Texture viewed = Texture::with(*chain, all.texture_desc(), upper);
  const Array last = chain->level(3);
  chain.reset();

  EXPECT_EQ(fetched(all, Fetch::level, {0.5f, 0.5f, 0, 1.5f}), 15);
  EXPECT_EQ(fetched(viewed, Fetch::level, {0.5f, 0.5f, 0, 0}), 20);
  EXPECT_EQ(fetched(Texture(last), Fetch::plane, {}), 30);
  EXPECT_EQ(all.resource_desc().resType, cudaResourceTypeMipmappedArray);
  EXPECT_FALSE(all.view_desc());
  EXPECT_EQ(viewed.view_desc().value_or(cudaResourceViewDesc{}).firstMipmapLevel, 2);
}

TEST_F(Arrays, TexturesOverLinearAndPitchedMemoryKeepIt) {
  auto line = make_buffer(counting(1000), {"line"});
  const Texture indexed(line);
  const Texture pitched(make_buffer<2>(counting(6), {3, 2}), {.normalized = false});
  EXPECT_ERROR(invalid_argument, "'line'", Texture(line.slice(1, 8)));
  const Stream stream;
  line.free(stream);
  const Buffer<float> successor(1000, -5.0f, {.stream = stream});
  EXPECT_EQ(fetched(indexed, Fetch::indexed, {777}), 777);
  EXPECT_EQ(fetched(pitched, Fetch::plane, {2, 1}), 3);
  EXPECT_EQ(pitched.resource_desc().res.pitch2D.width, 3);
}

TEST_F(Arrays, FullSamplerStateAndGather) {
  const Array array({2, 2}, Format::r32_float, cudaArrayTextureGather);
  upload(array, counting(4, 1));
  cudaTextureDesc state = TextureSource(array).describe({.address = cudaAddressModeBorder});
  state.addressMode[1] = cudaAddressModeWrap;
  state.borderColor[0] = 42;
  const Texture texture = Texture::with(array, state);
  EXPECT_EQ(fetched(texture, Fetch::plane, {-1, 0.25f}), 42);
  EXPECT_EQ(fetched(texture, Fetch::plane, {0.25f, 1.75f}), 3);
  EXPECT_EQ(fetched(texture, Fetch::gather, {0.5f, 0.5f}), 4);
  EXPECT_EQ(texture.texture_desc().addressMode[1], cudaAddressModeWrap);
}

__global__ void add_texels(int* out, cudaSurfaceObject_t line, cudaTextureObject_t plane, cudaSurfaceObject_t volume) {
  *out = surf1Dread<short2>(line, sizeof(short2)).y + tex2D<int>(plane, 1, 1);
  surf3Dwrite(8.0f, volume, sizeof(float), 1, 1);
}

TEST_F(Arrays, TheTexelTypeFollowsFromTheHostValues) {
  const Surface line = make_surface(std::array<short2, 2>{{{1, 2}, {3, -4}}});
  const Texture plane = make_texture(std::array{10, 20, 30, 40}, Extent{2, 2}, texel_by_texel);
  const Surface volume(Array({ArrayKind::volume, {2, 2, 2}, TexelType::of<float>()}));
  const auto sum = make_value(0);
  const auto corner = make_value(0.0f);
  Immediate().kernel(add_texels, {}, sum, line, plane, volume);
  Immediate().copy(corner, volume.array().slice({1, 1, 1}, 1));
  EXPECT_EQ(sum.get(), 36);
  EXPECT_EQ(corner.get(), 8);
  EXPECT_EQ(line.resource_desc().res.array.array, line.array().native());
  EXPECT_EQ(fetched(make_texture(std::array{__half(1.0f), __half(2.0f)}), Fetch::line, {0.5f}), 1.5f);
  EXPECT_EQ(make_array(std::array<uchar4, 1>{}).texel().format(), Format::rgba8_unorm);
}

TEST_F(Arrays, AnAdoptedHandleIsFreedAndABorrowedOneIsNot) {
  const cudaChannelFormatDesc channels = cuda_channels(Format::rgba8_unorm);
  cudaArray_t raw = nullptr;
  check(cudaMallocArray(&raw, &channels, 4, 4), "allocate");
  spies().calls = {};
  EXPECT_EQ(Array::borrow(raw, Format::rgba8_srgb).texel().format(), Format::rgba8_srgb);
  EXPECT_ERROR(unsupported_format, "4 bytes", Array::adopt(raw, Format::rgba32_float));
  EXPECT_EQ(spies().calls.arrays_freed, 0);
  EXPECT_EQ(Array::adopt(raw).extent(), Extent(4, 4));
  EXPECT_EQ(spies().calls.arrays_freed, 1);
}

TEST_F(Arrays, BadInputIsRefusedByName) {
  EXPECT_ERROR(invalid_argument, "'sky'", Array({.kind = ArrayKind::cube, .extent = {4, 5}, .name = "sky"}));
  EXPECT_ERROR(invalid_argument, "layers", Array({.kind = ArrayKind::volume, .extent = {4, 4, 4}, .layers = 2}));
  EXPECT_ERROR(cuda, "'wide'", Array({.extent = {1 << 24, 4}, .name = "wide"}));
  EXPECT_ERROR(invalid_argument, "1 to 3 levels", MipmappedArray({.extent = {4, 4}}, 4));
  EXPECT_ERROR(unsupported_format, "channels", make_array(std::array<float3, 1>{}));
  EXPECT_ERROR(invalid_argument, "null", Array::borrow(nullptr));

  const Array array = make_array(counting(4), Extent{2, 2});
  std::vector<float> texels = counting(3, 9);
  EXPECT_ERROR(out_of_range, "outside", array.slice({1, 1}, {2, 1}));
  EXPECT_ERROR(invalid_argument, "12 bytes", Immediate().copy(array, texels));
  texels.resize(4);
  Immediate().copy(texels, array);
  EXPECT_THAT(texels, ElementsAre(0, 1, 2, 3));
}

}  // namespace
}  // namespace cugfx::test
