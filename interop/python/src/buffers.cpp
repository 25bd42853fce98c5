// Buffer objects, and their mappings as DLPack tensors.

#include "shared_context.hpp"
#include "tensor.hpp"
// Python's header must come first.
#include <algorithm>
#include <set>

namespace cugfx::python {

namespace {

using GlBuffer = InContext<gl::Buffer<std::byte>>;
using Shape = std::vector<std::int64_t>;

struct Mapped {
  Mapped(gl::Context& gfx, const gl::Buffer<std::byte>& buffer, cudaStream_t on)
      : mapping(gfx.map({buffer}, on)), bytes(mapping.view(buffer)), stream(on) {}

  Mapping mapping;
  View<std::byte> bytes;
  cudaStream_t stream;
  /// The mapping ends after the work on these too.
  std::set<cudaStream_t> consumers;
  bool has_ended = false;
  nb::dlpack::dtype type;
  std::vector<std::size_t> shape;
};

using GlMapping = InContext<Mapped>;

nb::dlpack::dtype type_named(std::string_view name) {
  return choose<nb::dlpack::dtype>("dtype", name,
                                   {{"float32", {kDLFloat, 32, 1}},
                                    {"float16", {kDLFloat, 16, 1}},
                                    {"bfloat16", {kDLBfloat, 16, 1}},
                                    {"float64", {kDLFloat, 64, 1}},
                                    {"uint8", {kDLUInt, 8, 1}},
                                    {"uint16", {kDLUInt, 16, 1}},
                                    {"uint32", {kDLUInt, 32, 1}},
                                    {"uint64", {kDLUInt, 64, 1}},
                                    {"int8", {kDLInt, 8, 1}},
                                    {"int16", {kDLInt, 16, 1}},
                                    {"int32", {kDLInt, 32, 1}},
                                    {"int64", {kDLInt, 64, 1}}});
}

/// Replaces a side of -1 by the longest that fits in this many elements.
std::vector<std::size_t> fitted_shape(const Shape& wanted, std::size_t elements) {
  constexpr std::size_t most_axes = 32;
  if (wanted.size() > most_axes || std::ranges::count(wanted, -1) > 1 ||
      std::ranges::any_of(wanted, [](std::int64_t side) { return side < -1 || side == 0; }))
    detail::fail(ErrorCode::invalid_argument, "shape", "it has up to ", most_axes,
                 " sides above 0, of which one may be -1");
  std::size_t repeats = elements;
  for (const std::int64_t side : wanted) repeats /= static_cast<std::size_t>(std::abs(side));
  if (repeats == 0)
    detail::fail(ErrorCode::out_of_range, "buffer", "it has ", elements,
                 " elements of this type, too few for the shape");
  std::vector<std::size_t> shape;
  shape.reserve(wanted.size());
  for (const std::int64_t side : wanted) shape.push_back(side == -1 ? repeats : static_cast<std::size_t>(side));
  return shape;
}

Outcome<GlBuffer> register_buffer(const ContextHandle& handle, unsigned name) {
  return handle.use([&](gl::Context& gfx, auto& /*nothing*/) {
    return GlBuffer(handle.context(), std::make_unique<gl::Buffer<std::byte>>(gfx.register_buffer<std::byte>(name)));
  });
}

Outcome<GlMapping> map_buffer(const GlBuffer& buffer, const std::string& type, const Shape& shape,
                              std::uintptr_t stream) {
  return buffer.use([&](gl::Context& gfx, const gl::Buffer<std::byte>& bytes) {
    auto mapped = std::make_unique<Mapped>(gfx, bytes, stream_of(stream));
    mapped->type = type_named(type);
    mapped->shape = fitted_shape(shape, mapped->bytes.size() / (mapped->type.bits / 8U));
    return GlMapping(buffer.context(), std::move(mapped));
  });
}

/// The array keeps the mapping's object alive, and with it the buffer's memory.
Outcome<nb::ndarray<nb::array_api>> lend_mapping(const GlMapping& mapping, std::optional<std::uintptr_t> consumer) {
  const std::optional<Device> device = mapping.context()->gfx.device();
  const auto joined = mapping.use([&](gl::Context& /*gfx*/, Mapped& mapped) {
    if (mapped.has_ended) detail::fail(ErrorCode::not_mapped, "buffer", "its mapping has ended");
    if (!device || !consumer) return &mapped;
    const DeviceScope scope(device);
    follow(stream_of(*consumer), mapped.stream);
    mapped.consumers.insert(stream_of(*consumer));
    return &mapped;
  });
  return joined.transform([&](const Mapped* mapped) {
    return nb::ndarray<nb::array_api>(mapped->bytes.data(), mapped->shape.size(), mapped->shape.data(),
                                      nb::find(mapping), nullptr, mapped->type, device ? kDLCUDA : kDLCPU,
                                      device ? device->ordinal() : 0);
  });
}

Outcome<void> end_mapping(const GlMapping& mapping) {
  return mapping.use([](gl::Context& gfx, Mapped& mapped) {
    const DeviceScope scope(gfx.device());
    for (cudaStream_t consumer : std::exchange(mapped.consumers, {})) follow(mapped.stream, consumer);
    mapped.has_ended = true;
    mapped.mapping.unmap();
  });
}

}  // namespace

void bind_buffers(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<GlMapping>(module, "Mapping")
      .def("lend", lend_mapping, "consumer"_a.none(), nb::sig("def lend(self, consumer: int | None) -> typing.Any"))
      .def("end", end_mapping);
  nb::class_<GlBuffer>(module, "Buffer").def_static("register", register_buffer).def("map", map_buffer);
}

}  // namespace cugfx::python
