// This must not compile: on the GPU the lambda would read no value.

#include <cugfx/core.hpp>

void record_fade(cugfx::Graph& graph, const cugfx::Image& image);  // NOLINT(misc-use-internal-linkage)

void record_fade(cugfx::Graph& graph, const cugfx::Image& image) {
  const auto brightness = graph.param(1.0f);
  graph.for_each_pixel(image, [brightness] __host__ __device__(int /*x*/, int /*y*/) { return brightness.get(); });
}
