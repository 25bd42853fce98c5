#include <cugfx/testing/gtest.hpp>

struct Ramp {
  __host__ __device__ float3 operator()(int x, int y) const { return {float(x) / 63, float(y) / 31, 0.5f}; }
};

using MyRenderer = cugfx::testing::GlTest;  // or VulkanTest; on Mesa and the CPU where there is no NVIDIA GPU

TEST_F(MyRenderer, DrawsTheRamp) {
  const auto image = gfx.create_image({.extent = {64, 32}});
  cugfx::Graph frame;
  frame.for_each_pixel(image, Ramp{});
  gfx.run(frame);
  EXPECT_TRUE(cugfx::testing::matches(gfx.read_back(image), "ramp.png"));
}
