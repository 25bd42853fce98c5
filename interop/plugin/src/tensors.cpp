// The functions that convert between DLPack tensors and images, and that give out a mapped buffer as a tensor.

#include "objects.hpp"

using namespace cugfx;
using namespace cugfx::plugin;

namespace {

/// These are in the order of `AnyBuffer`'s alternatives.
constexpr std::array<DLDataType, 5> element_types{
    {{kDLUInt, 8, 1}, {kDLUInt, 16, 1}, {kDLFloat, 16, 1}, {kDLFloat, 32, 1}, {kDLInt, 32, 1}}};

cugfx_status convert(cugfx_context* context, cugfx_resource* image, const DLManagedTensor* tensor,
                     const cugfx_draw_desc* desc, decltype(&detail::TensorConverter::draw) direction) {
  return guarded([&] {
    const auto owner = get<ContextObject>(context);
    const auto target = get<ResourceObject>(image);
    const DLTensor& given = non_null(tensor, "tensor")->dl_tensor;
    const cugfx_draw_desc how = read_optional(desc, "desc");
    (target->converter.*direction)(owner->context(), target->image(), given,
                                   {.order = how.planar != 0 ? kernels::Order::chw : kernels::Order::hwc,
                                    .order_is_a_hint = true,
                                    .flip = how.flip != 0,
                                    .transfer = transfer_of(how.transfer),
                                    .range = {how.low, how.high},
                                    .color_map = color_map_of(how.color_map),
                                    .stream = stream_of(how.stream)});
  });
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
  return convert(context, image, tensor, desc, &detail::TensorConverter::draw);
}

cugfx_status cugfx_read_tensor(cugfx_context* context, cugfx_resource* image, const DLManagedTensor* tensor,
                               const cugfx_draw_desc* desc) {
  return convert(context, image, tensor, desc, &detail::TensorConverter::read);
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
