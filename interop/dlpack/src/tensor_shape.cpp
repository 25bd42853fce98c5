#include "tensor_shape.hpp"

#include <cugfx/internal/fail.hpp>

namespace cugfx::detail {

namespace {

std::string shape_of(const DLTensor& tensor) {
  std::string sizes;
  for (int axis = 0; axis < tensor.ndim; ++axis) sizes += text(axis == 0 ? "" : ", ", tensor.shape[axis]);
  return "its shape is (" + sizes + ")";
}

/// Gives four axes, of which the first ones have one element if the tensor has fewer.
std::array<TensorAxis, 4> all_axes(const DLTensor& tensor) {
  if (tensor.ndim < 2 || tensor.ndim > 4)
    fail(ErrorCode::invalid_argument, "tensor", "it has ", tensor.ndim, " dimensions, and a picture has 2 to 4");
  if (tensor.shape == nullptr) fail(ErrorCode::invalid_argument, "shape", "it must not be null");
  const std::span shape(tensor.shape, static_cast<std::size_t>(tensor.ndim));
  std::array<TensorAxis, 4> axes{};
  std::uint64_t packed = 1;
  for (std::size_t i = shape.size(); i-- > 0; packed *= static_cast<std::uint64_t>(shape[i]))
    axes.at(axes.size() - shape.size() + i) = {
        shape[i], tensor.strides != nullptr ? tensor.strides[i] : static_cast<std::int64_t>(packed)};
  return axes;
}

}  // namespace

PictureAxes axes_of(const DLTensor& tensor, const TensorOptions& options, const Image* image, bool may_stretch) {
  using kernels::Order;
  const std::array<TensorAxis, 4> given = all_axes(tensor);
  const PictureAxes interleaved{given[1], given[2], given[3]};
  const PictureAxes planar{given[2], given[3], given[1]};
  // Rows and columns alone are one plane. So is a single number, which both orders read alike.
  const bool is_one_plane = tensor.ndim == 2 || (given[1].size == 1 && given[2].size == 1 && given[3].size == 1);
  const std::optional<Order> order = is_one_plane && !options.order_is_a_hint ? Order::chw : options.order;
  const Extent extent = image != nullptr ? image->extent() : Extent{};
  for (const bool stretches : {image == nullptr, may_stretch}) {
    const auto fits = [&](const PictureAxes& axes, Order its_order) {
      const auto& [rows, columns, channels] = axes;
      const bool has_size =
          stretches ? rows.size > 0 && columns.size > 0
                    : std::cmp_equal(rows.size, extent.height) && std::cmp_equal(columns.size, extent.width);
      return given[0].size == 1 && has_size && channels.size >= 1 && channels.size <= 4 &&
             (options.order_is_a_hint || order.value_or(its_order) == its_order);
    };
    const bool is_planar = fits(planar, Order::chw);
    const bool is_interleaved = fits(interleaved, Order::hwc);
    if (is_planar && is_interleaved && !order)
      fail(ErrorCode::invalid_argument, "tensor", shape_of(tensor),
           ", which could be HWC or CHW; give layout='hwc' or layout='chw'");
    if (is_planar && (!is_interleaved || order == Order::chw || (stretches && is_one_plane))) return planar;
    if (is_interleaved) return interleaved;
  }
  if (may_stretch)
    fail(ErrorCode::invalid_argument, "tensor", shape_of(tensor),
         ", but one picture has rows and columns, with 1 to 4 channels before or after them");
  fail(ErrorCode::invalid_argument, "tensor", shape_of(tensor), ", but '", image->name(), "' takes ", extent.height,
       " rows of ", extent.width, " with 1 to 4 channels");
}

Extent picture_size(const DLTensor& tensor, const TensorOptions& options) {
  const PictureAxes axes = axes_of(tensor, options, nullptr, true);
  return {axes.columns.size, axes.rows.size};
}

}  // namespace cugfx::detail
