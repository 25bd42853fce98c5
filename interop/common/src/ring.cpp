#include <cugfx/internal/context_state.hpp>
#include <cugfx/internal/fail.hpp>
#include <cugfx/ring.hpp>

namespace cugfx::detail {

namespace {

bool parks(const Resource& resource) { return !resource.empty() && is_parkable(resource); }

void tell_router(const Handle& slot, void (Router::*step)(SharedStorage&)) {
  const Resource& resource = *slot.resource();
  resource.require_unmapped();
  if (!parks(resource)) return;
  const auto context = enter_context(resource.source(), resource.name());
  SharedStorage& storage = storage_of(resource);
  (storage.router().*step)(storage);
  context->note_timeline_commands();
}

}  // namespace

void require_slot_count(std::size_t count) {
  if (count == 0 || count > max_ring_slots)
    fail(ErrorCode::invalid_argument, "ring", "it has 1 to ", max_ring_slots, " slots, not ", count);
}

void require_slot(std::size_t index, std::size_t count) {
  if (index >= count) fail(ErrorCode::out_of_range, "ring", "it has ", count, " slots, so no slot ", index);
}

void require_alike(const Handle& first, const Handle& other) {
  const auto kind_of = [](const Handle& slot) {
    const Description& description = slot.resource()->description();
    return std::tuple(description.extent, description.format, description.kind, description.layers,
                      description.most_levels);
  };
  if (first.resource() == other.resource() || kind_of(first) != kind_of(other))
    fail(ErrorCode::invalid_argument, other.name(), "a ring's slots are separate resources of one size and format");
}

void park(const Handle& slot) { tell_router(slot, &Router::park); }

void unpark(const Handle& slot) { tell_router(slot, &Router::unpark); }

void leave_ring(const Handle& slot) noexcept {
  Resource& resource = *slot.resource();
  const auto context = std::static_pointer_cast<ContextState>(parks(resource) ? resource.source().maker() : nullptr);
  if (!context) return;
  try {
    context->unpark_when_possible(resource);
  } catch (const std::exception& error) {
    context->log(error.what());
  }
}

void require_unmapped(const Handle& slot) { slot.resource()->require_unmapped(); }

}  // namespace cugfx::detail
