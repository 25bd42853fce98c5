#include "routing.hpp"

#include "routes/stage.hpp"

namespace cugfx::gl {

using detail::Description;
using detail::Result;
using detail::SharedStorage;
using detail::Verdict;

void require_limits(const GlState& context, const GlObject& object, const Description& description) {
  object.require_resizable(description);
  require_cuda_image_limits(description, context.device());
}

std::unique_ptr<SharedStorage> share_external(GlState& context, const std::shared_ptr<GlObject>& object,
                                              const Description& description, const ExternalMemory& memory,
                                              bool attachment) {
  const auto imported = std::make_shared<detail::ImportedMemory>(memory, description.name);
  return std::make_unique<detail::ExternalStorage>(context.external_router(), object, description,
                                                   detail::ImportedPlace{imported, memory.offset, attachment});
}

Result<std::unique_ptr<SharedStorage>> share_new_memory(GlState& context, const std::shared_ptr<Importable>& object,
                                                        const Description& description) {
  using enum ErrorCode;
  if (const Verdict& external = context.has_external_route(); !external)
    return std::unexpected(Error(vulkan, {}, external.error()));
  return detail::unless_refused({too_large, cuda, vulkan, opengl}, [&] {
    const detail::ExportedMemory exported = context.external_router().exporter().allocate(description);
    const ExternalMemory memory{exported.handle.get(), exported.size, 0, true};
    object->import(description, memory);
    return share_external(context, object, description, memory, exported.color_attachment);
  });
}

std::unique_ptr<SharedStorage> stage(GlState& context, const std::shared_ptr<GlObject>& object,
                                     const Description& description, RouteInfo& route) {
  const Api& gl = context.gl();
  const std::optional<Device> device = context.device();
  if (device && !route.through_host) {
    // The carrier is imported memory, because the driver may move a buffer of its own away from CUDA's mapping of it.
    const auto buffer = std::make_shared<GlBuffer>(gl, description.name);
    auto carrier =
        share_new_memory(context, buffer, detail::describe_bytes(description.name, description.size_bytes()));
    if (carrier)
      return stage_on_gpu(description, *device, object, make_gpu_stage(gl, *object, description, buffer),
                          *std::move(carrier));
    context.stage_through_host_instead(route, carrier.error().what());
  }
  return stage_through_host(description, device, object, make_host_stage(gl, *object, description));
}

std::shared_ptr<GlState> RegisteringSource::entered(std::string_view name) const {
  return std::static_pointer_cast<GlState>(enter_context(*this, name));
}

void RegisteringSource::choose(GlState& context, const Description& description, GLenum internal_format,
                               const Verdict& registrable) {
  const Verdict possible =
      registrable.and_then([&] { return stores_same_bytes(internal_format, description); }).and_then([&] {
        return can_register(description);
      });
  set_route(context.choose_route(sharing_, description.name, Route::registered, possible));
}

std::unique_ptr<SharedStorage> RegisteringSource::register_or_stage(GlState& context,
                                                                    const std::shared_ptr<GlObject>& object,
                                                                    const Description& description) {
  RouteInfo taken = route();
  if (taken.route == Route::registered) {
    auto registered = context.registered_router().share(description, object, context.stream());
    if (registered) return *std::move(registered);
    taken = context.choose_route(sharing_, description.name, Route::registered,
                                 detail::obstacle(registered.error().what()));
  }
  std::unique_ptr<SharedStorage> storage = stage(context, object, description, taken);
  set_route(std::move(taken));
  return storage;
}

}  // namespace cugfx::gl
