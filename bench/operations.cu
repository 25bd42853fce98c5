#include <algorithm>
#include <cstdio>

#include <cugfx/testing/headless.hpp>

#include "operations.hpp"
#include "row.hpp"

namespace cugfx::bench {

namespace {

struct Grey {
  __host__ __device__ float operator()(int /*x*/, int /*y*/, float level) const { return level; }
};

struct Add {
  __host__ __device__ void operator()(std::size_t i, View<float> values, float step) const { values[i] += step; }
};

template <class Gfx>
class Operations {
 public:
  Operations(Gfx& gfx, std::string label, const Sharing& sharing)
      : gfx_(gfx), label_(std::move(label)), sharing_(sharing) {}

  void time_all() {
    time_image({{64, 64}, Format::r8_unorm});
    time_image({{1921, 1081}, Format::rgba8_srgb});
    time_image({{7680, 4320}, Format::rgba32_float});
    for (const int count : {10, 100, 1000}) time_passes(count);
    for (const int count : {1, 16, 256}) time_resources(count);
  }

 private:
  /// A slow operation has fewer than a hundred samples, and its percentile is then the slowest of them.
  void time(const std::string& name, const std::function<void()>& operation) {
    std::vector<double> samples;
    operation();
    gfx_.wait();
    for (const Stopwatch all; samples.size() < 5 || (samples.size() < 500 && all.microseconds() < 150'000);) {
      const Stopwatch one;
      operation();
      gfx_.wait();
      samples.push_back(one.microseconds());
    }
    std::ranges::sort(samples);
    std::printf("%-14s %-32s %10.1f %10.1f %8zu\n", label_.c_str(), name.c_str(), median(samples),
                samples[samples.size() * 99 / 100], samples.size());
    std::fflush(stdout);
  }

  void time_frames(const std::string& name, const Graph& graph) {
    time("frame " + name, [&] {
      level_.set(1 - level_.get());
      gfx_.run(graph);
    });
  }

  void time_image(const ImageDesc& desc) {
    const std::string name = to_string(desc.extent) + ' ' + std::string(to_string(desc.format));
    time("create " + name, [&] { std::ignore = gfx_.create_image(desc, sharing_); });
    Image image = gfx_.create_image(desc, sharing_);
    time("resize " + name, [&] { image.resize({image.extent().width ^ 1U, desc.extent.height}); });
    Graph graph;
    graph.for_each_pixel(image, Grey{}, level_);
    time_frames(name, graph);
  }

  void time_passes(int count) {
    const auto values = gfx_.template working_buffer<float>(1024);
    const auto record = [&] {
      Graph graph;
      for (int pass = 0; pass < count; ++pass) graph.for_each(values, Add{}, values, level_);
      return graph;
    };
    const std::string name = std::to_string(count) + " passes";
    time("first frame " + name, [&] { gfx_.run(record()); });
    time_frames(name, record());
  }

  void time_resources(int count) {
    Graph graph;
    for (int each = 0; each < count; ++each)
      graph.for_each_pixel(gfx_.create_image({{64, 64}}, sharing_), Grey{}, level_);
    time_frames(std::to_string(count) + " images", graph);
  }

  Gfx& gfx_;
  std::string label_;
  Sharing sharing_;
  Param<float> level_;
};

}  // namespace

void time_operations() {
  std::printf("%-14s %-32s %10s %10s %8s\n", "way", "operation", "median us", "p99 us", "samples");
  for (const Executor executor : {Executor::in_queue, Executor::cuda_graph}) {
    testing::HeadlessVulkan gfx(executor, {.validation = false});
    Operations(gfx, "vk." + std::string(to_string(gfx.executor())), {.route = Route::external}).time_all();
  }
  for (const Route route : {Route::external, Route::registered}) {
    testing::HeadlessGl gfx(Executor::cuda_graph, {.debug = false});
    Operations(gfx, "gl." + std::string(to_string(route)), {.route = route}).time_all();
  }
}

}  // namespace cugfx::bench
