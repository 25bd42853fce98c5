#include <cugfx/testing/gtest.hpp>

namespace {
struct Ramp {
  __host__ __device__ float operator()(int x, int y) const { return static_cast<float>(x + (6 * y)) / 255; }
};
using MyRenderer = cugfx::testing::GlTest;  // or VulkanTest; on Mesa and the CPU where there is no NVIDIA GPU
TEST_F(MyRenderer, DrawsTheRamp) {
  const auto image = gfx.create_image({.extent = {64, 32}, .format = cugfx::Format::r8_unorm});
  cugfx::Graph frame;
  frame.for_each_pixel(image, Ramp{});
  gfx.run(frame);
  EXPECT_TRUE(cugfx::testing::matches(gfx.read_back(image), "ramp.png"));
}
}  // namespace
