#pragma once

#include <cugfx/detail/pass_data.hpp>

namespace cugfx::detail {

std::shared_ptr<PassData> make_buffer_copy_pass(const RawSlice& destination, const RawSlice& source);
/// With a value that is not a parameter. Zeros may be of any size.
std::shared_ptr<PassData> make_constant_fill_pass(const RawSlice& destination, std::span<const std::byte> value);

/// The shape of a copy. Throws unless the extents are equal, or one side is a single row with as many elements.
Extent common_extent(const RawSlice& destination, const RawSlice& source);
/// Cuts a single row into packed rows of this extent. Any other region has that extent already.
Region reshaped(Region region, Extent extent);

/// In both, one side at least is an image, and the other may be a buffer.
void require_same_texels(const RawSlice& destination, const RawSlice& source);
std::shared_ptr<PassData> make_image_copy_pass(const RawSlice& destination, const RawSlice& source);

}  // namespace cugfx::detail
