#pragma once

// Single operations at several scales, each through every interface beside its floor.

#include <functional>

#include <cugfx/image.hpp>

namespace cugfx::bench {

using Operation = std::function<void()>;

/// From small to large.
std::vector<ImageDesc> image_scales();
std::string name_of(const ImageDesc& desc);
std::size_t bytes_of(const ImageDesc& desc);

/// Prints the median and 99th percentile of the floor, of C++ and perhaps of the plugin.
void time_line(const std::string& way, const std::string& name, const std::vector<Operation>& interfaces);

void time_core_operations();
void time_shared_operations();
void time_operations();

}  // namespace cugfx::bench
