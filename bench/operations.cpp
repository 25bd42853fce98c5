#include "operations.hpp"

#include <algorithm>
#include <cstdio>

#include "performer.hpp"
#include "raw_gl.hpp"
#include "row.hpp"

namespace cugfx::bench {

namespace {

using Performers = std::vector<std::unique_ptr<Performer>>;

/// A slow operation has fewer than a hundred samples, and its percentile is then the slowest of them.
void time_one(const Operation& operation) {
  std::vector<double> samples;
  operation();
  for (const Stopwatch all; samples.size() < 5 || (samples.size() < 500 && all.microseconds() < 50'000);) {
    const Stopwatch one;
    operation();
    samples.push_back(one.microseconds());
  }
  std::ranges::sort(samples);
  std::printf(" %9.0f %7.0f", median(samples), samples[samples.size() * 99 / 100]);
}

void time_way(const std::string& way, const Performers& performers) {
  const auto time = [&](const std::string& name, auto prepare, const auto& input) {
    std::printf("%-14s %-32s", way.c_str(), name.c_str());
    for (const auto& performer : performers) time_one((*performer.*prepare)(input));
    std::printf("\n");
    std::fflush(stdout);
  };
  for (const ImageDesc& desc : {ImageDesc{{64, 64}, Format::r8_unorm}, ImageDesc{{1921, 1081}, Format::rgba8_srgb},
                                ImageDesc{{7680, 4320}, Format::rgba32_float}}) {
    const std::string name = to_string(desc.extent) + ' ' + std::string(to_string(desc.format));
    time("create " + name, &Performer::create, desc);
    time("resize " + name, &Performer::resize, desc);
    time("frame " + name, &Performer::frame, Workload{desc});
  }
  const ImageDesc small{{64, 64}};
  for (const int count : {1, 10, 100, 1000}) {
    const std::string name = std::to_string(count) + " passes";
    time("first frame " + name, &Performer::first_frame, Workload{small, 1, count});
    time("frame " + name, &Performer::frame, Workload{small, 1, count});
  }
  for (const int count : {1, 16, 256}) {
    const std::string name = std::to_string(count) + " images";
    time("map " + name, &Performer::map, Workload{small, count});
    if (count > 1) time("frame " + name, &Performer::frame, Workload{small, count});
  }
}

template <class Where>
Performers beside(std::unique_ptr<Performer> floor, const Where& where) {
  Performers performers;
  performers.push_back(std::move(floor));
  performers.push_back(in_cpp(where));
#ifdef CUGFX_HAS_PLUGIN
  performers.push_back(through_plugin(where));
#endif
  return performers;
}

}  // namespace

void time_operations() {
  std::printf("%-47s %9s %7s %9s %7s %9s %7s\n", "microseconds", "floor", "p99", "C++", "p99", "plugin", "p99");
  testing::VulkanDevice vulkan({.validation = false});
  for (const Executor executor : {Executor::in_queue, Executor::cuda_graph})
    time_way("vk." + std::string(to_string(executor)), beside(by_hand(vulkan), vulkan.context_desc(executor)));
  const LoadedDevice gl;
  for (const Route route : {Route::external, Route::registered})
    time_way("gl." + std::string(to_string(route)), beside(by_hand_on_gl(), route));
}

}  // namespace cugfx::bench
