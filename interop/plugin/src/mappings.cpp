#include "objects.hpp"

using namespace cugfx;
using namespace cugfx::plugin;

namespace {

const Mapping& on_device(const MappingObject& object) {
  if (!object.device) fail(ErrorCode::no_cuda_device, "mapping", "the host executor has only cugfx_mapped_memory");
  return object.mapping;
}

}  // namespace

cugfx_status cugfx_map(cugfx_context* context, cugfx_resource* const* resources, size_t count, void* stream,
                       cugfx_mapping** mapping) {
  return create(mapping, [&] {
    Context& gfx = get<ContextObject>(context)->context();
    const std::pmr::polymorphic_allocator<> allocator(&recycled_memory());
    std::pmr::vector<MapEntry> entries(allocator);
    for (const cugfx_resource* resource : std::span(non_null(resources, "resources"), count))
      entries.emplace_back(get<ResourceObject>(resource)->handle());
    return std::allocate_shared<MappingObject>(allocator, gfx.map(entries, stream_of(stream)), gfx.device());
  });
}

cugfx_status cugfx_unmap(cugfx_mapping* mapping) {
  const cugfx_status status = guarded([&] { get<MappingObject>(mapping); });
  return status == CUGFX_OK ? cugfx_destroy(mapping) : status;
}

cugfx_status cugfx_mapped_surface(cugfx_mapping* mapping, cugfx_resource* image, uint64_t* surface) {
  return guarded([&] {
    *non_null(surface, "surface") =
        on_device(*get<MappingObject>(mapping)).const_surface(get<ResourceObject>(image)->image()).handle;
  });
}

cugfx_status cugfx_mapped_texture(cugfx_mapping* mapping, cugfx_resource* image, const cugfx_sampler* sampler,
                                  uint64_t* texture) {
  return guarded([&] {
    *non_null(texture, "texture") = on_device(*get<MappingObject>(mapping))
                                        .texture(get<ResourceObject>(image)->image(), sampler_of(sampler))
                                        .handle;
  });
}

cugfx_status cugfx_mapped_memory(cugfx_mapping* mapping, cugfx_resource* resource, void** data, size_t* size) {
  return guarded([&] {
    non_null(data, "data");
    non_null(size, "size");
    const auto mapped = get<MappingObject>(mapping);
    const auto object = get<ResourceObject>(resource);
    if (object->is_image()) {
      const LinearImage linear = mapped->mapping.linear(object->image());
      *data = linear.data;
      *size = linear.slice_pitch * linear.extent.depth;
    } else {
      const std::span bytes = mapped->bytes(object->buffer());
      *data = bytes.data();
      *size = bytes.size();
    }
  });
}
