#pragma once

// Passes whose kernels are compiled into the library.

#include <cugfx/detail/pass_data.hpp>
#include <cugfx/image.hpp>

namespace cugfx::detail {

inline constexpr std::size_t max_fill_element_size = 256;

std::shared_ptr<PassData> make_kernel_pass(const Launch& launch);
std::shared_ptr<PassData> make_kernel_pass(const Cover& cover);

std::shared_ptr<PassData> make_fill_pass(const RawSlice& destination, std::shared_ptr<const ParamState> value);
std::shared_ptr<PassData> make_copy_pass(const RawSlice& destination, const RawSlice& source);

std::shared_ptr<PassData> make_fill_pass(const Image& destination, const Param<float4>& color);
std::shared_ptr<PassData> make_copy_pass(const Image& destination, const Image& source);
std::shared_ptr<PassData> make_copy_pass(const Image& destination, const RawSlice& source);
std::shared_ptr<PassData> make_copy_pass(const RawSlice& destination, const Image& source);

}  // namespace cugfx::detail
