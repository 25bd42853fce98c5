// The functions that draw a DLPack tensor into an image, and that give out a mapped buffer as one.

#include <dlpack/dlpack.h>

#include "objects.hpp"

using namespace cugfx;
using namespace cugfx::plugin;

namespace {

/// These are in the order of `AnyBuffer`'s alternatives. The first four are also in the order of `kernels::Element`.
constexpr std::array<DLDataType, 5> element_types{
    {{kDLUInt, 8, 1}, {kDLUInt, 16, 1}, {kDLFloat, 16, 1}, {kDLFloat, 32, 1}, {kDLInt, 32, 1}}};

kernels::Element element_of(DLDataType type) {
  for (std::size_t index = 0; index <= static_cast<std::size_t>(kernels::Element::float32); ++index) {
    const DLDataType known = element_types.at(index);
    if (type.code == known.code && type.bits == known.bits && type.lanes == 1)
      return static_cast<kernels::Element>(index);
  }
  fail(ErrorCode::unsupported_format, "tensor", "its elements are of DLPack's type ", int{type.code}, " with ",
       int{type.bits}, " bits; convert them to uint8, uint16, half or float");
}

void require_reachable(DLDevice place, std::optional<Device> device) {
  if (place.device_type == kDLCUDAHost || place.device_type == kDLCUDAManaged) return;
  if (!device && place.device_type != kDLCPU)
    fail(ErrorCode::unreachable_memory, "tensor", "the host executor needs it on the CPU");
  if (device && (place.device_type != kDLCUDA || place.device_id != device->ordinal()))
    fail(ErrorCode::unreachable_memory, "tensor", "move it to CUDA device ", device->ordinal(),
         ", where the context is");
}

struct Axis {
  std::int64_t size = 1;
  std::int64_t step = 0;
};

/// Gives the tensor's axes of rows, columns and channels, in that order. Throws if its shape does not fit the image.
std::array<Axis, 3> axes_of(const DLTensor& tensor, const Image& image, bool prefer_planar) {
  if (tensor.ndim < 2 || tensor.ndim > 4)
    fail(ErrorCode::invalid_argument, "tensor", "it has ", tensor.ndim, " dimensions, and a picture has 2 to 4");
  const std::span shape(non_null(tensor.shape, "shape"), static_cast<std::size_t>(tensor.ndim));
  std::array<Axis, 4> given{};
  std::uint64_t packed = 1;
  for (std::size_t i = shape.size(); i-- > 0; packed *= static_cast<std::uint64_t>(shape[i]))
    given.at(given.size() - shape.size() + i) = {
        shape[i], tensor.strides != nullptr ? tensor.strides[i] : static_cast<std::int64_t>(packed)};

  const auto fits = [&, extent = image.extent()](const std::array<Axis, 3>& axes) {
    const auto& [rows, columns, channels] = axes;
    return given[0].size == 1 && std::cmp_equal(rows.size, extent.height) &&
           std::cmp_equal(columns.size, extent.width) &&
           (channels.size == 1 || channels.size == 3 || channels.size == 4);
  };
  const std::array interleaved{given[1], given[2], given[3]};
  const std::array planar{given[2], given[3], given[1]};
  if (fits(planar) && (prefer_planar || !fits(interleaved))) return planar;
  if (fits(interleaved)) return interleaved;
  std::string sizes;
  for (const std::int64_t size : shape) sizes += (sizes.empty() ? "" : ", ") + std::to_string(size);
  fail(ErrorCode::invalid_argument, "tensor", "its shape is (", sizes, "), but '", image.name(), "' takes ",
       image.extent().height, " rows of ", image.extent().width, " with 1, 3 or 4 channels");
}

kernels::Strided picture_of(const DLTensor& tensor, const Image& image, const cugfx_draw_desc& desc) {
  const kernels::Element element = element_of(tensor.dtype);
  const std::int64_t element_size = tensor.dtype.bits / 8;
  auto [rows, columns, channels] = axes_of(tensor, image, desc.planar != 0);
  if (image.extent().empty()) return {};
  const std::byte* first =
      static_cast<const std::byte*>(non_null(tensor.data, "the tensor's data")) + tensor.byte_offset;
  if (reinterpret_cast<std::intptr_t>(first) % element_size != 0)
    fail(ErrorCode::invalid_argument, "tensor", "its data is not aligned to its elements");
  if (desc.flip != 0) {
    first += (rows.size - 1) * rows.step * element_size;
    rows.step = -rows.step;
  }
  return {first,
          element,
          static_cast<int>(channels.size),
          columns.step,
          rows.step,
          channels.step,
          kernels::holds_srgb(transfer_of(desc.transfer), image)};
}

struct Exported {
  DLManagedTensor tensor{};
  std::int64_t count = 0;
  std::int64_t step = 1;
  Handle buffer;
};

}  // namespace

cugfx_status cugfx_draw_tensor(cugfx_context* context, cugfx_resource* image, const DLManagedTensor* tensor,
                               const cugfx_draw_desc* desc) {
  return guarded([&] {
    const auto owner = get<ContextObject>(context);
    const auto target = get<ResourceObject>(image);
    const DLTensor& source = non_null(tensor, "tensor")->dl_tensor;
    const cugfx_draw_desc how = read_optional(desc, "desc");
    Context& gfx = owner->context();
    require_reachable(source.device, gfx.device());
    const kernels::Strided picture = picture_of(source, target->image(), how);
    if (!target->drawing) {
      ResourceObject::Drawing drawing;
      to_image(drawing.graph, target->image(), drawing.tensor);
      target->drawing = std::move(drawing);
    }
    target->drawing->tensor.set(picture);

    gfx.run(target->drawing->graph, stream_of(how.stream));
  });
}

cugfx_status cugfx_mapped_tensor(cugfx_mapping* mapping, cugfx_resource* buffer, DLManagedTensor** tensor) {
  return guarded([&] {
    *non_null(tensor, "tensor") = nullptr;
    const auto mapped = get<MappingObject>(mapping);
    const auto object = get<ResourceObject>(buffer);
    const std::span bytes = mapped->bytes(object->buffer());
    const DLDataType type = element_types.at(object->buffer().index());
    auto* exported = new Exported{.count = std::ssize(bytes) / (type.bits / 8), .buffer = object->handle()};
    const DLDevice device = mapped->device ? DLDevice{kDLCUDA, mapped->device->ordinal()} : DLDevice{kDLCPU, 0};
    exported->tensor = {{bytes.data(), device, 1, type, &exported->count, &exported->step, 0},
                        exported,
                        [](DLManagedTensor* self) { delete static_cast<Exported*>(self->manager_ctx); }};
    *tensor = &exported->tensor;
  });
}
