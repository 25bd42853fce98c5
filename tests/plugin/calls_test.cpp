// Contexts, resources and ready-made passes through the C interface, and its checks.

#include <glad/gl.h>

#include <bit>

#include "plugin_test.hpp"

namespace cugfx::test {
namespace {

using ::testing::Each;
using Texel = std::array<int, 4>;

class Plugin : public PluginTest {};
INSTANTIATE_TEST_SUITE_P(, Plugin, ::testing::ValuesIn(plugin_cases), ::testing::PrintToStringParamName());

TEST(PluginHeader, HasTheVersionAndTheCodesOfTheLibrary) {
  EXPECT_EQ(cugfx_version(), 1000U);
  EXPECT_EQ(CUGFX_CAPTURE, static_cast<int>(ErrorCode::capture));
  EXPECT_EQ(to_string(static_cast<ErrorCode>(CUGFX_CAPTURE + 1)), to_string(static_cast<ErrorCode>(CUGFX_INTERNAL)));
}

TEST_P(Plugin, AGraphFollowsItsParameterAndAResize) {
  cugfx_resource* target = image(33, 17);
  cugfx_param* color = param(float4{1, 0, 0, 1});
  cugfx_graph* frame = graph();
  must(cugfx_graph_add_fill(frame, target, color));
  std::uint32_t used = 9;
  must(cugfx_run(context, frame, &used));
  EXPECT_EQ(used, GetParam().executor);
  EXPECT_THAT(pixels(target), Each(Texel{255, 0, 0, 255}));

  const cugfx_resource_info before = describe(target);
  const float4 next{0, 0.2f, 1, 0};
  must(cugfx_param_set(color, &next, sizeof next));
  must(cugfx_resize(target, 65, 3, 1));
  must(cugfx_run(context, frame, nullptr));
  EXPECT_THAT(pixels(target), ::testing::AllOf(::testing::SizeIs(65 * 3), Each(Texel{0, 51, 255, 0})));
  EXPECT_NE(describe(target).generation, before.generation);
  EXPECT_STREQ(before.format, "rgba8_unorm");
  EXPECT_EQ(before.route, on_gpu() ? CUGFX_ROUTE_EXTERNAL : CUGFX_ROUTE_STAGED);
}

TEST_P(Plugin, AGraphRunsOnTheCallersStream) {
  cugfx_resource* target = image(33, 17);
  cugfx_graph* frame = graph();
  must(cugfx_graph_add_fill(frame, target, param(float4{1, 0, 0, 1})));
  const auto stream = on_gpu() ? std::make_unique<Stream>(cudaStreamNonBlocking) : nullptr;
  std::uint32_t used = 9;
  must(cugfx_run_on_stream(context, frame, stream ? stream->native() : nullptr, &used));
  EXPECT_EQ(used, GetParam().executor);
  EXPECT_THAT(pixels(target), Each(Texel{255, 0, 0, 255}));
}

TEST_P(Plugin, ReadyMadePassesChain) {
  cugfx_resource* planes = buffer(CUGFX_FLOAT32, 6);
  write(planes, std::as_bytes(std::span<const float>(std::array<float, 6>{0.5f, 0.5f, 2, 2, 0, 0})));
  cugfx_resource* hdr = image(2, 1, "rgba32_float");
  cugfx_resource* large = image(5, 3, "rgba16_float");
  cugfx_resource* shown = image(5, 3);
  cugfx_resource* twin = image(5, 3);
  cugfx_resource* bytes = buffer(CUGFX_UINT8, 15);
  const cugfx_tensor_layout chw{.struct_size = sizeof chw, .channels = 3, .planar = 1};
  const cugfx_tensor_layout red{.struct_size = sizeof red, .channels = 1};
  cugfx_graph* frame = graph();
  must(cugfx_graph_add_to_image(frame, hdr, planes, &chw));
  must(cugfx_graph_add_scale(frame, large, hdr, CUGFX_FILTER_SMOOTH));
  must(cugfx_graph_add_tone_map(frame, shown, large, CUGFX_TONE_CLAMP, param(0.4f)));
  must(cugfx_graph_add_copy(frame, twin, shown));
  must(cugfx_graph_add_from_image(frame, bytes, twin, &red));
  must(cugfx_run(context, frame, nullptr));
  must(cugfx_wait(context));
  EXPECT_THAT(pixels(twin), Each(Texel{51, 204, 0, 255}));
  EXPECT_EQ(read(bytes), std::vector(15, std::byte{51}));
}

TEST_P(Plugin, AVideoFrameBecomesAnImage) {
  const cugfx_image_desc desc{.struct_size = sizeof desc, .width = 2, .height = 2, .levels = 2};
  auto* target = make<cugfx_resource>(cugfx_image_create, context, &desc, nullptr);
  cugfx_resource* nv12 = buffer(CUGFX_UINT8, 6);
  write(nv12, std::as_bytes(std::span<const std::uint8_t>(std::array<std::uint8_t, 6>{235, 235, 16, 16, 128, 128})));
  cugfx_graph* frame = graph();
  must(cugfx_graph_add_yuv_to_image(frame, target, nv12, nullptr));
  must(cugfx_graph_add_mips(frame, target));
  must(cugfx_run(context, frame, nullptr));
  EXPECT_EQ(pixels(target).front(), (Texel{255, 255, 255, 255}));
  EXPECT_EQ(pixels(target).back(), (Texel{0, 0, 0, 255}));
}

TEST_P(Plugin, TheApplicationsOwnObjectsAreShared) {
  const std::vector<std::byte> texels(64, std::byte{7});
  if (vulkan) {
    testing::VulkanDevice& device = *vulkan;
    const testing::PlainImage own(device, {4, 4}, VK_FORMAT_R8G8B8A8_UNORM);
    const VkImageCreateInfo info = testing::image_info({4, 4}, VK_FORMAT_R8G8B8A8_UNORM);
    const cugfx_vulkan_object object{sizeof object, VK_IMAGE_LAYOUT_GENERAL,
                                     std::bit_cast<std::uint64_t>(own.native().image), &info};
    cugfx_resource* shared = nullptr;
    EXPECT_TRUE(refused(cugfx_vulkan_register_buffer(context, &object, CUGFX_UINT8, nullptr, &shared),
                        CUGFX_INVALID_ARGUMENT, "sType"));
    must(cugfx_vulkan_register_image(context, &object, nullptr, &shared));
    write(shared, texels);
    EXPECT_EQ(read_back(device, own.native(), {4, 4}, Format::rgba8_unorm).bytes, texels);
    must(cugfx_destroy(shared));
    must(cugfx_destroy(context));
    return;
  }
  GLuint name = 0;
  glCreateBuffers(1, &name);
  glNamedBufferData(name, 64, texels.data(), GL_DYNAMIC_COPY);
  auto* shared = make<cugfx_resource>(cugfx_gl_register_buffer, context, name, CUGFX_FLOAT32, nullptr);
  EXPECT_EQ(describe(shared).width, 16U);
  EXPECT_EQ(read(shared), texels);
}

TEST_P(Plugin, NullStaleAndWrongTypedHandlesAreRefused) {
  cugfx_resource* target = image(4, 4);
  cugfx_graph* frame = graph();
  const auto invalid = [](cugfx_status status, const char* words) {
    return refused(status, CUGFX_INVALID_ARGUMENT, words);
  };
  EXPECT_TRUE(invalid(cugfx_run(nullptr, frame, nullptr), "null"));
  EXPECT_TRUE(invalid(cugfx_run(context, reinterpret_cast<cugfx_graph*>(target), nullptr), "not a graph"));
  EXPECT_TRUE(invalid(cugfx_wait(reinterpret_cast<cugfx_context*>(&log)), "never was"));
  EXPECT_TRUE(invalid(cugfx_unmap(reinterpret_cast<cugfx_mapping*>(target)), "not a mapping"));
  EXPECT_TRUE(invalid(cugfx_graph_add_mips(frame, buffer(CUGFX_INT32, 1)), "it is a buffer"));
  EXPECT_TRUE(invalid(cugfx_graph_add_to_image(frame, target, target, nullptr), "it is an image"));
  EXPECT_TRUE(invalid(cugfx_graph_add_fill(frame, target, param(1.0f)), "needs 16"));
  EXPECT_TRUE(invalid(cugfx_graph_add_scale(frame, target, target, 2), "filter"));
  EXPECT_TRUE(invalid(cugfx_graph_create("no result", nullptr), "null"));
  EXPECT_TRUE(invalid(cugfx_param_set(param(1), &target, 8), "not 8"));
  cugfx_resource* other = target;
  const cugfx_vulkan_object object{sizeof object};
  EXPECT_EQ(vulkan ? cugfx_gl_register_texture(context, 1, nullptr, &other)
                   : cugfx_vulkan_register_image(context, &object, nullptr, &other),
            CUGFX_INVALID_ARGUMENT);
  EXPECT_EQ(other, nullptr);
  must(cugfx_run(context, frame, nullptr));
  must(cugfx_destroy(target));
  EXPECT_TRUE(invalid(cugfx_destroy(target), "destroyed"));
  EXPECT_EQ(cugfx_destroy(nullptr), CUGFX_OK);
}

TEST_P(Plugin, AStructFromAnEarlierHeaderGetsDefaultsForTheRest) {
  const cugfx_image_desc desc{.struct_size = offsetof(cugfx_image_desc, depth),
                              .width = 3,
                              .height = 2,
                              .layers = ~0U,
                              .vulkan_layout = ~0U,
                              .format = "unseen"};
  auto* made = make<cugfx_resource>(cugfx_image_create, context, &desc, nullptr);
  cugfx_resource_info info{.struct_size = offsetof(cugfx_resource_info, height), .height = 99};
  must(cugfx_resource_describe(made, &info));
  EXPECT_EQ(info.width, 3U);
  EXPECT_EQ(info.height, 99U);
}

TEST_P(Plugin, ASideThatAResourceLacksMayBeZeroInAResize) {
  cugfx_resource* flat = image(2, 2);
  must(cugfx_resize(flat, 8, 8, 0));
  EXPECT_EQ(pixels(flat).size(), 64U);
  cugfx_resource* bytes = buffer(CUGFX_UINT8, 2);
  must(cugfx_resize(bytes, 5, 0, 0));
  EXPECT_EQ(read(bytes).size(), 5U);
}

TEST_P(Plugin, StructsAreCheckedBySize) {
  struct Later {
    cugfx_image_desc known{.struct_size = sizeof(Later), .width = 1, .height = 1};
    std::uint64_t added = 0;
  } later;
  EXPECT_EQ(describe(make<cugfx_resource>(cugfx_image_create, context, &later.known, nullptr)).width, 1U);
  cugfx_resource* result = nullptr;
  const auto create = [&] { return cugfx_image_create(context, &later.known, nullptr, &result); };
  later.added = 1;
  EXPECT_TRUE(refused(create(), CUGFX_INVALID_ARGUMENT, "later version"));
  later.known.struct_size = 0;
  EXPECT_TRUE(refused(create(), CUGFX_INVALID_ARGUMENT, "struct_size"));
  later.known = {.struct_size = sizeof later.known, .width = 1, .height = 1, .format = "rgb8"};
  EXPECT_TRUE(refused(create(), CUGFX_UNSUPPORTED_FORMAT, "rgb8"));
  later.known = {.struct_size = sizeof later.known, .width = ~0U, .height = 1};
  EXPECT_EQ(create(), CUGFX_TOO_LARGE);
}

TEST_P(Plugin, TheLibrarysErrorsKeepTheirCodes) {
  cugfx_resource* target = image(4, 4);
  auto* mapping = make<cugfx_mapping>(cugfx_map, context, &target, 1U, nullptr);
  EXPECT_EQ(cugfx_resize(target, 8, 8, 1), CUGFX_ALREADY_MAPPED);
  std::uint64_t handle = 0;
  EXPECT_EQ(cugfx_mapped_surface(mapping, target, &handle), on_gpu() ? CUGFX_OK : CUGFX_NO_CUDA_DEVICE);
  EXPECT_EQ(cugfx_mapped_texture(mapping, target, nullptr, &handle), on_gpu() ? CUGFX_OK : CUGFX_NO_CUDA_DEVICE);
  EXPECT_EQ(handle != 0, on_gpu());
  must(cugfx_destroy(context));
  cugfx_resource_info info{sizeof info};
  EXPECT_EQ(cugfx_resource_describe(target, &info), CUGFX_NO_CONTEXT);
}

TEST(PluginRequirements, AreThoseOfTheLibrary) {
  const testing::VulkanDevice device;
  const vk::ContextDesc own = device.context_desc();
  const cugfx_vulkan_desc handles{sizeof handles, 0, own.instance, own.physical_device};
  cugfx_requirements needs{sizeof needs};
  must(cugfx_vulkan_requirements(&handles, &needs));
  const vk::Requirements expected = vk::requirements(own.instance, own.physical_device);
  EXPECT_EQ(needs.buffer_device_address != 0, expected.buffer_device_address);
  ASSERT_EQ(needs.extension_count, expected.extensions.size());
  for (std::size_t i = 0; i < expected.extensions.size(); ++i)
    EXPECT_STREQ(needs.extensions[i], expected.extensions[i]);
}

}  // namespace
}  // namespace cugfx::test
