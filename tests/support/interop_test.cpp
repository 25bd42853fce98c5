#include "interop_test.hpp"

#include "gl_renderer.hpp"
#include "vulkan_renderer.hpp"

namespace cugfx::test {

std::ostream& operator<<(std::ostream& out, const Combination& combination) {
  return out << (combination.api == Api::gl ? "gl_" : "vulkan_") << to_string(combination.route) << '_'
             << to_string(combination.executor);
}

std::vector<Combination> combinations(const std::function<bool(const Combination&)>& wanted) {
  std::vector<Combination> all{
      {Api::gl, Route::staged, Executor::host},           {Api::gl, Route::staged, Executor::cuda_graph},
      {Api::gl, Route::registered, Executor::cuda_graph}, {Api::vulkan, Route::staged, Executor::host},
      {Api::vulkan, Route::staged, Executor::cuda_graph}, {Api::vulkan, Route::external, Executor::cuda_graph},
      {Api::vulkan, Route::external, Executor::in_queue}};
  if (wanted) std::erase_if(all, std::not_fn(wanted));
  return all;
}

void InteropTest::SetUp() {
  if (on_gpu() && !has_gpu()) {
    skip_for_want_of_gpu();
    return;
  }
  if (GetParam().api == Api::gl) {
    renderer_ = std::make_unique<GlRenderer>();
  } else {
    renderer_ = std::make_unique<VulkanRenderer>();
  }
  reopen_context();
  if (zero_copy() && gfx().graphics_device_name().find("NVIDIA") == std::string::npos) {
    skip_for_want_of_gpu("graphics on the NVIDIA GPU");
  }
}

void InteropTest::TearDown() {
  if (!renderer_) return;
  EXPECT_THAT(renderer_->finish(), ::testing::IsEmpty());
  if (on_gpu()) {
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
    EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  }
}

void InteropTest::reopen_context() {
  renderer_->open_context({.executor = executor(), .log = [this](std::string_view line) { log_.emplace_back(line); }});
}

std::shared_ptr<Image> InteropTest::share(Extent extent, Format format, Sharing sharing) {
  const bool gl_lacks_format = GetParam().api == Api::gl && format == Format::bgra8_unorm;
  if (!zero_copy()) sharing.route = Route::staged;
  auto image = renderer_->share_image({extent, format}, sharing);
  const RouteInfo taken = gfx().route(*image);
  EXPECT_EQ(taken.route, gl_lacks_format ? Route::staged : GetParam().route) << taken.reason;
  return image;
}

void InteropTest::run(const Graph& graph) {
  const RunInfo info = gfx().run(graph);
  EXPECT_EQ(info.executor, executor()) << info.reason;
}

::testing::AssertionResult InteropTest::shows(const Image& image, const Picture& picture, double steps) {
  return test::shows(renderer_->read(image), image.extent(), image.format(), picture, steps);
}

}  // namespace cugfx::test
