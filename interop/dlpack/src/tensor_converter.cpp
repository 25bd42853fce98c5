#include <algorithm>

#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/tensor_converter.hpp>

#include "tensor_shape.hpp"

namespace cugfx::detail {

namespace {

kernels::Element element_of(DLDataType type) {
  using enum kernels::Element;
  constexpr auto codes = std::to_array<std::pair<kernels::Element, int>>({{uint8, kDLUInt},
                                                                          {uint16, kDLUInt},
                                                                          {uint32, kDLUInt},
                                                                          {uint64, kDLUInt},
                                                                          {int8, kDLInt},
                                                                          {int16, kDLInt},
                                                                          {int32, kDLInt},
                                                                          {int64, kDLInt},
                                                                          {half, kDLFloat},
                                                                          {float32, kDLFloat},
                                                                          {float64, kDLFloat},
                                                                          {bfloat16, kDLBfloat},
                                                                          {boolean, dlpack_bool}});
  for (const auto& [element, code] : codes) {
    if (type.code == code && type.bits == 8 * size_of(element) && type.lanes == 1) return element;
  }
  fail(ErrorCode::unsupported_format, "tensor", "its elements are of DLPack's type ", int{type.code}, " with ",
       int{type.bits}, " bits; convert them to bool, integers, half, bfloat16, float or double");
}

/// Tells whether the tensor must be copied for the context's executor to reach it, and throws if that would not do.
bool needs_staging(DLDevice place, std::optional<Device> device) {
  if (place.device_type == kDLCUDAHost || place.device_type == kDLCUDAManaged) return false;
  if (place.device_type == kDLCPU) return device.has_value();
  if (!device) fail(ErrorCode::unreachable_memory, "tensor", "the host executor needs it on the CPU");
  if (place.device_type != kDLCUDA || place.device_id != device->ordinal())
    fail(ErrorCode::unreachable_memory, "tensor", "move it to CUDA device ", device->ordinal(),
         ", where the context is");
  return false;
}

template <bool Writable>
struct Picture {
  kernels::StridedMemory<Writable> tensor;
  Extent size;
  /// These are all the bytes from the tensor's lowest element to its highest.
  std::span<std::byte> bytes;
  /// This is set if some of those bytes may not be the tensor's own.
  bool has_gaps = false;
};

bool has_gaps(std::array<TensorAxis, 3> axes) {
  std::ranges::sort(axes, {}, [](const TensorAxis& axis) { return std::abs(axis.step); });
  std::int64_t covered = 1;
  for (const TensorAxis& axis : axes) {
    if (axis.size > 1 && std::abs(axis.step) != covered) return true;
    covered *= axis.size;
  }
  return false;
}

template <bool Writable>
Picture<Writable> picture_of(const DLTensor& tensor, const Image& image, const TensorOptions& options) {
  const kernels::Element element = element_of(tensor.dtype);
  const std::int64_t element_size = tensor.dtype.bits / 8;
  auto [rows, columns, channels] = axes_of(tensor, options, &image, !Writable);
  if (image.extent().empty()) return {{}, image.extent()};
  if (tensor.data == nullptr) fail(ErrorCode::invalid_argument, "the tensor's data", "it must not be null");
  std::byte* first = static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
  if (reinterpret_cast<std::intptr_t>(first) % element_size != 0)
    fail(ErrorCode::invalid_argument, "tensor", "its data is not aligned to its elements");
  if (options.flip) {
    first += (rows.size - 1) * rows.step * element_size;
    rows.step = -rows.step;
  }
  std::byte* lowest = first;
  std::byte* highest = first;
  for (const TensorAxis& axis : {rows, columns, channels}) {
    if (Writable && axis.size > 1 && axis.step == 0)
      fail(ErrorCode::invalid_argument, "tensor", "it is broadcast, so several pixels would go to one place");
    (axis.step < 0 ? lowest : highest) += (axis.size - 1) * axis.step * element_size;
  }
  return {{first, element, static_cast<int>(channels.size), columns.step, rows.step, channels.step,
           kernels::holds_srgb(options.transfer, image), options.range, options.color_map},
          {columns.size, rows.size},
          {lowest, highest + element_size},
          has_gaps({rows, columns, channels})};
}

}  // namespace

std::byte* TensorConverter::stage(Runner& runner, std::size_t bytes, cudaStream_t stream) {
  // An earlier call may have been on another stream, and may still be reading what it staged.
  if (staged_on_.value_or(stream) != stream) runner.wait();
  staged_on_ = stream;
  if (!staging_ || staging_.size() < bytes) staging_ = Buffer<std::byte>(bytes);
  return staging_.view().data();
}

template <bool Writable>
void TensorConverter::convert(Runner& runner, const Image& image, const DLTensor& tensor, const TensorOptions& options,
                              std::optional<Conversion<Writable>>& conversion) {
  const bool is_out_of_reach = needs_staging(tensor.device, runner.device());
  Picture<Writable> picture = picture_of<Writable>(tensor, image, options);
  const std::optional<Extent> size = picture.size == image.extent() ? std::nullopt : std::optional(picture.size);
  if (!conversion || conversion->size != size) {
    Conversion<Writable> made;
    made.size = size;
    if constexpr (Writable) {
      from_image(made.graph, made.tensor, image);
    } else {
      to_image(made.graph, image, made.tensor, size);
    }
    conversion = std::move(made);
  }
  const DeviceScope scope(runner.device());
  // A kernel can reach pinned memory, but a copy engine moves it several times faster.
  const bool is_copied =
      is_out_of_reach || (tensor.device.device_type == kDLCUDAHost && runner.device() && !picture.has_gaps);
  std::byte* copy = is_copied && !picture.bytes.empty() ? stage(runner, picture.bytes.size(), options.stream) : nullptr;
  // A tensor that is only written goes up too if it has gaps, so that those come back as they were.
  if (copy != nullptr && (!Writable || picture.has_gaps))
    check(cudaMemcpyAsync(copy, picture.bytes.data(), picture.bytes.size(), cudaMemcpyDefault, options.stream),
          "copy it to the GPU", "tensor");
  if (copy != nullptr)
    picture.tensor.data = copy + (static_cast<const std::byte*>(picture.tensor.data) - picture.bytes.data());
  conversion->tensor.set(picture.tensor);
  runner.run(conversion->graph, options.stream);
  if (!Writable || copy == nullptr) return;
  check(cudaMemcpyAsync(picture.bytes.data(), copy, picture.bytes.size(), cudaMemcpyDefault, options.stream),
        "copy it from the GPU", "tensor");
  check(cudaStreamSynchronize(options.stream), "copy it from the GPU", "tensor");
}

void TensorConverter::draw(Runner& runner, const Image& image, const DLTensor& tensor, const TensorOptions& options) {
  convert(runner, image, tensor, options, drawing_);
}

void TensorConverter::read(Runner& runner, const Image& image, const DLTensor& tensor, const TensorOptions& options) {
  convert(runner, image, tensor, options, reading_);
}

}  // namespace cugfx::detail
