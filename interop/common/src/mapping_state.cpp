#include "mapping_state.hpp"

namespace cugfx::detail {

void MappingState::begin(std::shared_ptr<Session> session, std::span<const MapEntry> entries, cudaStream_t stream) {
  session_ = std::move(session);
  stream_ = stream;
  const DeviceScope scope(session_->device());
  try {
    session_->enter();
    for (const MapEntry& entry : entries) hold(entry);
    session_->acquire(loans_, stream_);
  } catch (...) {
    let_go();
    throw;
  }
}

void MappingState::hold(const MapEntry& entry) {
  Resource& resource = *entry.handle().resource();
  session_->require_usable(resource);
  const Access access = entry.access().value_or(resource.description().access);
  resource.require_access(access);
  resource.origin().refresh(resource);
  Session::add_loan(loans_, resource, access);
  held_.push_back({entry.handle().resource(), access});
  session_->start_using(resource);
  resource.set_mapped(true);
}

void MappingState::end(std::unique_ptr<MappingState> state) {
  const std::shared_ptr<Session> session = std::move(state->session_);
  const DeviceScope scope(session->device());
  try {
    if (session->is_current()) {
      session->release(state->loans_, state->stream_);
    } else {
      session->release_later(state->loans_, state->stream_);
    }
  } catch (...) {
    state->let_go();
    throw;
  }
  state->let_go();
  session->spare_mappings().push_back(std::move(state));
}

void MappingState::let_go() {
  for (const Held& held : held_) held.resource->set_mapped(false);
  held_.clear();
  loans_.clear();
}

std::optional<Access> MappingState::access_to(const Resource& resource) const {
  for (const Held& held : held_) {
    if (held.resource.get() == &resource) return held.access;
  }
  return std::nullopt;
}

}  // namespace cugfx::detail
