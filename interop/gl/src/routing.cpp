#include "routing.hpp"

#include "objects/buffer.hpp"
#include "objects/texture.hpp"
#include "registering_source.hpp"

namespace cugfx::gl {

using detail::Description;
using detail::SharedStorage;

GLenum own_format(const Description& description) {
  return description.format ? native_format(*description.format).internal_format : 0;
}

std::shared_ptr<Importable> make_object(const GlState& context, const Description& description) {
  if (!description.format) return std::make_shared<GlBuffer>(context.gl(), description.name);
  auto texture = std::make_shared<GlTexture>(context.gl(), description);
  require_limits(context, *texture, description);
  return texture;
}

std::string external_obstacle(GlState& context, const Description& description, const ExternalMemory& place) {
  for (const std::string_view obstacle :
       {conversion_obstacle(description, own_format(description)), import_obstacle(description, place)}) {
    if (!obstacle.empty()) return std::string(obstacle);
  }
  return context.external_obstacle();
}

std::unique_ptr<SharedStorage> share_external(GlState& context, const std::shared_ptr<GlObject>& object,
                                              const Description& description, const ExternalMemory& memory,
                                              bool attachment) {
  const auto imported = std::make_shared<detail::ImportedMemory>(memory, description.name);
  return std::make_unique<detail::ExternalStorage>(context.external_router(), object, description,
                                                   detail::ImportedPlace{imported, memory.offset, attachment});
}

std::unique_ptr<SharedStorage> share_new_memory(GlState& context, const std::shared_ptr<Importable>& object,
                                                const Description& description) {
  const detail::ExportedMemory exported = context.external_router().exporter().allocate(description);
  const ExternalMemory memory{exported.handle.get(), exported.size, 0, true};
  object->import(description, memory);
  return share_external(context, object, description, memory, exported.color_attachment);
}

bool is_refusal_of_route(const Error& error) {
  using enum ErrorCode;
  return error.code() == too_large || error.code() == cuda || error.code() == vulkan || error.code() == opengl;
}

}  // namespace cugfx::gl
