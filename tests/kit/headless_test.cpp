#include <glad/gl.h>

#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>
#include <unistd.h>

#include "support/errors.hpp"
#include "support/gpu.hpp"

namespace cugfx::test {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

template <class Headless>
void expect_round_trip(Headless& gfx) {
  const Image image = gfx.create_image({.extent = {5, 3}, .levels = 2});
  const std::vector<std::byte> texels(8, std::byte{9});
  gfx.upload(image.level(1), texels);
  EXPECT_EQ(image.level(1).download(), texels);
  Immediate().fill(image, {0, 1, 0, 1});
  EXPECT_EQ(gfx.read_back(image).at({4, 2}).y, 1);
  EXPECT_ERROR(invalid_argument, "60 bytes", gfx.upload(image, texels));
  EXPECT_ERROR(wrong_context, "not shared", gfx.read_back(gfx.working_image({{1, 1}})));
}

TEST(HeadlessContexts, UseTheGpuIfThereIsOneOrTheApplicationsOwnDevice) {
  testing::HeadlessGl gl;
  EXPECT_EQ(gl.executor(), has_gpu() ? Executor::cuda_graph : Executor::host);
  expect_round_trip(gl);
  testing::HeadlessGl borrowed_gl(gl.executor(), {.use_current = true});
  expect_round_trip(borrowed_gl);

  testing::HeadlessVulkan vulkan;
  expect_round_trip(vulkan);
  testing::HeadlessVulkan borrowed_vulkan(vulkan.graphics().context_desc(vulkan.executor()));
  expect_round_trip(borrowed_vulkan);
  EXPECT_THAT(vulkan.graphics().take_messages(), ::testing::IsEmpty());
}

TEST(HeadlessContexts, TakeExtensionsAndNameOneThatIsMissing) {
  EXPECT_ERROR(opengl, "GL_NO_such", testing::GlDevice({.extensions = {"GL_KHR_debug", "GL_NO_such"}}));
  EXPECT_ERROR(vulkan, "VK_NO_such",
               testing::VulkanDevice(testing::VulkanDeviceOptions{.device_extensions = {"VK_NO_such"}}));
  const testing::VulkanDevice device(
      testing::VulkanDeviceOptions{.device_extensions = {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME}});
  EXPECT_NE(vkGetDeviceProcAddr(device.native(), "vkCmdPushDescriptorSetKHR"), nullptr);
}

struct Careless : testing::GlTest {
  void TestBody() override {
    gladLoadGL(testing::GlDevice::get_proc_address);
    glEnable(GL_TEXTURE_WIDTH);
  }
};

struct Leaky : testing::VulkanTest {
  void TestBody() override { forgotten = gfx.create_image({{1, 1}}); }
  static inline Image forgotten;
};

TEST(Fixtures, FailOnAMessageAndOnALeak) {
  EXPECT_NONFATAL_FAILURE(Careless().TestBody(), "GL_INVALID_ENUM");
  EXPECT_NONFATAL_FAILURE(Leaky().TestBody(), "has leaked");
  Leaky::forgotten = {};
}

TEST(Guards, ALeakIsNamed) {
  testing::HeadlessGl gfx;
  std::vector<Image> kept;
  std::vector<int> descriptors;
  EXPECT_EQ(testing::find_leaks(gfx, 3, [&](int) { std::ignore = gfx.create_image({{4, 4}}); }), "");
  EXPECT_THAT(testing::find_leaks(gfx, 3, [&](int) { kept.push_back(gfx.working_image({{4, 4}})); }),
              HasSubstr("3 images"));
  EXPECT_THAT(testing::find_leaks(gfx, 2, [&](int) { descriptors.push_back(dup(2)); }),
              HasSubstr("2 file descriptors"));
  for (const int descriptor : descriptors) close(descriptor);
}

TEST(Guards, AHangEndsTheProcessWithAMessage) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto hang = [] {
    const testing::Watchdog watchdog(20ms, "the frame");
    pause();
  };
  EXPECT_EXIT(hang(), ::testing::ExitedWithCode(1), "the frame has hung");
}

}  // namespace
}  // namespace cugfx::test
