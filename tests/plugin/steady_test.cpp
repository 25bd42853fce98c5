// What a frame in steady state may not do, through the C interface.

#include <dlfcn.h>

#include "plugin_test.hpp"

namespace {

thread_local std::uint64_t heap_allocations = 0;

template <class... Arguments>
void* count_and_call(const char* symbol, Arguments... arguments) {
  static const auto next = reinterpret_cast<void* (*)(Arguments...)>(dlsym(RTLD_NEXT, symbol));
  ++heap_allocations;
  return next(arguments...);
}

}  // namespace

// NOLINTBEGIN(misc-new-delete-overloads): the next library's operator delete still fits
void* operator new(std::size_t size) { return count_and_call("_Znwm", size); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return count_and_call("_ZnwmSt11align_val_t", size, alignment);
}
// NOLINTEND(misc-new-delete-overloads)

namespace cugfx::test {
namespace {

/// On OpenGL only, because Vulkan's validation layer allocates.
class SteadyPlugin : public PluginTest {};
INSTANTIATE_TEST_SUITE_P(, SteadyPlugin, ::testing::Values(plugin_cases[0], plugin_cases[3]),
                         ::testing::PrintToStringParamName());

TEST_P(SteadyPlugin, AFrameAllocatesNothing) {
  const std::array resources{image(33, 17), buffer(CUGFX_FLOAT32, 5)};
  cugfx_param* color = param(float4{});
  cugfx_graph* fill = graph();
  must(cugfx_graph_add_fill(fill, resources[0], color));
  const auto allocations_of = [&](int frames) {
    const std::uint64_t before = heap_allocations;
    for (int frame = 1; frame <= frames; ++frame) {
      const float4 next{static_cast<float>(frame) / 255, 0, 0, 1};
      cugfx_mapping* mapping = nullptr;
      must(cugfx_param_set(color, &next, sizeof next));
      must(cugfx_run(context, fill, nullptr));
      must(cugfx_map(context, resources.data(), resources.size(), nullptr, &mapping));
      must(cugfx_unmap(mapping));
    }
    return heap_allocations - before;
  };
  EXPECT_GT(allocations_of(2), 0) << "the counter works";
  EXPECT_EQ(allocations_of(100), 0);
  EXPECT_THAT(pixels(resources[0]), ::testing::Each(std::array{100, 0, 0, 255}));
}

}  // namespace
}  // namespace cugfx::test
