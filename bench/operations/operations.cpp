#include "operations.hpp"

#include <algorithm>
#include <cstdio>

#include "timing.hpp"

namespace cugfx::bench {

namespace {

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

}  // namespace

std::vector<ImageDesc> image_scales() {
  return {{{64, 64}, Format::r8_unorm}, {{1921, 1081}, Format::rgba8_srgb}, {{7680, 4320}, Format::rgba32_float}};
}

std::string name_of(const ImageDesc& desc) {
  return to_string(desc.extent) + ' ' + std::string(to_string(desc.format));
}

std::size_t bytes_of(const ImageDesc& desc) { return desc.extent.count() * texel_size(desc.format); }

void time_line(const std::string& way, const std::string& name, const std::vector<Operation>& interfaces) {
  std::printf("%-14s %-32s", way.c_str(), name.c_str());
  std::ranges::for_each(interfaces, time_one);
  std::printf("\n");
  std::fflush(stdout);
}

void time_operations() {
  std::printf("%-47s %9s %7s %9s %7s %9s %7s\n", "microseconds", "floor", "p99", "C++", "p99", "plugin", "p99");
  time_core_operations();
  time_shared_operations();
}

}  // namespace cugfx::bench
