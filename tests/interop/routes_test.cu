// Which route a resource takes when the application names none.

#include "support/interop_test.hpp"

namespace cugfx::test {
namespace {

using ::testing::HasSubstr;

using Routes = InteropTest;
CUGFX_ON_COMBINATIONS(Routes, [](const Combination& each) { return each.route == Route::staged; });

TEST_P(Routes, AreZeroCopyOnOneGpuAndOtherwiseSayWhyNot) {
  const Route fastest = GetParam().api == Api::gl ? Route::registered : Route::external;
  const auto image = renderer().share_image({{9, 9}}, {});
  const auto second = renderer().share_image({{9, 9}}, {});
  Graph graph;
  graph.for_each_pixel(*image, Pattern{}, 1);
  run(graph);
  EXPECT_TRUE(shows(*image, pattern(1)));

  const RouteInfo taken = gfx().route(*image);
  EXPECT_EQ(taken.route, one_gpu() ? fastest : Route::staged);
  if (one_gpu()) return;
  const char* cause = on_gpu() ? "__NV_PRIME_RENDER_OFFLOAD" : "host executor";
  EXPECT_THAT(taken.reason, HasSubstr(cause));
  EXPECT_ERROR(unsupported_route, cause, renderer().share_image({{9, 9}}, {.route = fastest}));
  if (!on_gpu()) return;
  EXPECT_THAT(log(), ::testing::ElementsAre(::testing::AllOf(HasSubstr(gfx().graphics_device_name()),
                                                             HasSubstr(Device::current().name()))));
}

}  // namespace
}  // namespace cugfx::test
