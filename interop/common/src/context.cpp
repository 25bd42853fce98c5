#include <cugfx/context.hpp>

#include "fail.hpp"
#include "mapping_state.hpp"

namespace cugfx {

Context::Context(std::shared_ptr<detail::Session> session) : Runner(std::move(session)) {}

detail::Session& Context::session() const { return static_cast<detail::Session&>(*engine()); }

Mapping Context::map(std::span<const MapEntry> entries, cudaStream_t stream) {
  return Mapping(detail::MappingState::begin(session(), entries, stream));
}

RouteInfo Context::route(const Handle& shared) const {
  const detail::Origin& origin = shared.resource()->origin();
  if (!origin.shared() || origin.maker() != engine()) {
    detail::fail(ErrorCode::wrong_context, shared.name(), "this context does not share it with graphics");
  }
  return static_cast<const detail::SharedOrigin&>(origin).route();
}

const std::string& Context::graphics_device_name() const { return session().graphics().name; }

std::optional<Uuid> Context::graphics_device_uuid() const { return session().graphics().uuid; }

}  // namespace cugfx
