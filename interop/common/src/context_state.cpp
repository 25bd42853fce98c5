#include <algorithm>
#include <thread>

#include <cugfx/internal/context_state.hpp>
#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/mapping_state.hpp>
#include <cugfx/internal/runner_state.hpp>

namespace cugfx::detail {

namespace {

std::optional<Device> matching_device(const RunnerOptions& options, const GraphicsDevice& graphics) {
  if (options.executor == Executor::host || !graphics.uuid) return std::nullopt;
  return Device::with_uuid(*graphics.uuid);
}

Verdict share_a_gpu(const GraphicsDevice& graphics, std::optional<Device> cuda) {
  if (!cuda) return obstacle("the host executor works in host memory");
  if (graphics.uuid == cuda->uuid()) return {};
  return obstacle(graphics.api, " runs on '", graphics.name, "' but CUDA on '", cuda->name(),
                  "', another device; on a laptop, try __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia "
                  "__VK_LAYER_NV_optimus=NVIDIA_only");
}

/// Gives the loans at the front that have the same router as the first.
std::span<const Loan> first_batch(std::span<const Loan> loans) {
  const Router* router = &loans.front().storage->router();
  return {loans.begin(),
          std::ranges::find_if(loans, [&](const Loan& loan) { return &loan.storage->router() != router; })};
}

/// Gives the loans back to graphics. Every router gets its turn even if another fails, so that as little as possible is
/// left with CUDA.
void give_back(std::span<const Loan> loans, cudaStream_t stream, FirstFailure& failure) {
  for (const Loan& loan : loans) {
    if (loan.access != Access::read_only)
      failure.attempt([&] { loan.storage->start_writing(loan.resource->description(), stream); });
  }
  for (std::span<const Loan> rest = loans; !rest.empty();) {
    const std::span<const Loan> batch = first_batch(rest);
    rest = rest.subspan(batch.size());
    failure.attempt([&] { batch.front().storage->router().release(batch, stream); });
  }
  for (const Loan& loan : loans) {
    if (loan.access != Access::read_only && !failure.happened())
      failure.attempt([&] { loan.storage->finish_writing(loan.resource->description()); });
  }
}

}  // namespace

ContextState::ContextState(const RunnerOptions& options, GraphicsDevice graphics)
    : RunnerState(options, matching_device(options, graphics)),
      graphics_(std::move(graphics)),
      has_zero_copy_(share_a_gpu(graphics_, device())) {}

ContextState::~ContextState() = default;

void ContextState::enter() {
  if (!is_current())
    fail(ErrorCode::no_context, {}, "the ", graphics_.api,
         " context that cugfx borrowed is not current on this thread");
  follow_graphics_commands();
  const DeviceScope scope(device());
  release_overdue();
  retire_queue_.collect([this] { return mark(); });
  if (retire_queue_.any_due() && ready_to_free()) retire_queue_.destroy_due();
}

RouteInfo ContextState::choose_route(const Sharing& sharing, std::string_view name, Route zero_copy,
                                     const Verdict& possible) {
  const bool through_host = sharing.through_host || !has_zero_copy_;
  const bool demands_zero_copy = sharing.zero_copy || sharing.route.value_or(Route::staged) != Route::staged;
  if (asks_for_staging(sharing)) {
    if (demands_zero_copy)
      fail(ErrorCode::unsupported_route, name, "it cannot be both staged and shared without a copy");
    return {Route::staged, "it was asked for", through_host};
  }
  if (sharing.route.value_or(zero_copy) != zero_copy) {
    fail(ErrorCode::unsupported_route, name, "it can take the routes ", zero_copy, " and staged, not ",
         sharing.route.value_or(zero_copy));
  }
  if (has_zero_copy_ && possible) return {zero_copy};
  const std::string& reason = has_zero_copy_ ? possible.error() : has_zero_copy_.error();
  if (demands_zero_copy) fail(ErrorCode::unsupported_route, name, "it cannot take the ", zero_copy, " route: ", reason);
  if (device() && logged_obstacles_.insert(reason).second)
    log(text(through_host ? "copying through host memory: " : "copying on the GPU: ", reason));
  return {Route::staged, reason, through_host};
}

void ContextState::stage_through_host_instead(RouteInfo& route, std::string_view cause) {
  route.through_host = true;
  log(text("copying through host memory: ", cause));
}

void ContextState::add_loan(std::vector<Loan>& loans, Resource& resource, Access access) const {
  if (!resource.source().shared() || resource.empty() || !needs_loan(resource)) return;
  loans.push_back({&resource, &storage_of(resource), access});
  source_of(resource).note_use(false);
}

void ContextState::add_heap_loans(std::vector<Loan>& loans) {
  for (const Claim& claim : heap().claims()) add_loan(loans, *claim.resource, claim.access);
}

/// A stream that waits for another, which itself waits for graphics, spins for a whole time slice of two milliseconds.
/// A stream that waits for graphics gives the GPU up at once. So a stream always waits for graphics first, and only
/// then for the context's earlier work. This is for work that takes nothing from graphics.
void ContextState::catch_up_with_graphics(cudaStream_t stream) {
  if (last_router_ == nullptr || !last_was_elsewhere(stream) || last_router_->catch_up(stream)) return;
  // A registered object has no semaphore to wait for. The host waits instead, for no longer than the spin would take.
  constexpr std::chrono::milliseconds time_slice(2);
  const auto end = std::chrono::steady_clock::now() + time_slice;
  while (has_queued_work() && std::chrono::steady_clock::now() < end) std::this_thread::yield();
}

void ContextState::finish_hand_overs() {
  // CUDA's waits have no time-out, so a stuck queue is left for the work itself to report.
  if (last_router_ != nullptr && last_router_->graphics_arrives()) finish_queued_work();
}

void ContextState::acquire(std::span<Loan> loans, cudaStream_t stream) {
  const TraceRange range("take from graphics");
  finish_copies_to_host();
  reconcile_second_handles(loans);
  std::ranges::sort(loans, {}, [](const Loan& loan) { return &loan.storage->router(); });
  if (loans.empty()) catch_up_with_graphics(stream);
  for (const Loan& loan : loans) {
    if (loan.access != Access::write_discard) loan.storage->start_reading(loan.resource->description());
  }
  std::size_t taken = 0;
  try {
    while (taken < loans.size()) {
      const std::span<const Loan> batch = first_batch(loans.subspan(taken));
      Router& router = batch.front().storage->router();
      router.acquire(batch, stream);
      taken += batch.size();
      if (&router != &no_router()) last_router_ = &router;
    }
    begin_on(stream);
    for (const Loan& loan : loans) {
      if (loan.access != Access::write_discard) loan.storage->finish_reading(loan.resource->description(), stream);
    }
  } catch (...) {
    give_back_unused(loans.first(taken), stream);
    throw;
  }
}

void ContextState::release(std::span<const Loan> loans, cudaStream_t stream) {
  const TraceRange range("give to graphics");
  FirstFailure failure;
  // Another mapping may have ended since this one began.
  failure.attempt([&] { begin_on(stream); });
  give_back(loans, stream, failure);
  const auto only_signals = [](const Loan& loan) { return is_parkable(*loan.resource); };
  if (!loans.empty()) std::ranges::all_of(loans, only_signals) ? note_timeline_commands() : note_graphics_commands();
  failure.rethrow();
  end_on(stream);
}

/// Nothing was written, so the staged route must not copy its twin over the application's contents.
void ContextState::give_back_unused(std::span<Loan> loans, cudaStream_t stream) {
  for (Loan& loan : loans) loan.access = Access::read_only;
  FirstFailure second;
  second.attempt([&] { release(loans, stream); });
}

void ContextState::release_later(std::span<const Loan> loans, cudaStream_t stream) {
  for (const Loan& loan : loans) {
    overdue_loans_.push_back(loan);
    overdue_resources_.push_back(loan.resource->shared_from_this());
  }
  begin_on(stream);
  end_on(stream);
}

void ContextState::unpark_when_possible(Resource& slot) {
  overdue_slots_.push_back(slot.weak_from_this());
  if (is_current()) enter();
}

void ContextState::release_overdue() {
  if (overdue_loans_.empty() && overdue_slots_.empty()) return;
  const DeviceScope scope(device());
  const auto resources = std::exchange(overdue_resources_, {});
  if (!overdue_loans_.empty()) release(std::exchange(overdue_loans_, {}), stream());
  for (const auto& known : std::exchange(overdue_slots_, {})) {
    const std::shared_ptr<Resource> slot = known.lock();
    if (!slot || slot->empty()) continue;
    if (slot->mapped()) {
      overdue_slots_.push_back(known);
      continue;
    }
    storage_of(*slot).router().unpark(storage_of(*slot));
    note_timeline_commands();
  }
}

template <class Work>
void ContextState::with_loans(std::span<Loan> loans, cudaStream_t stream, const Work& work) {
  acquire(loans, stream);
  end_on(stream);
  try {
    work();
  } catch (...) {
    give_back_unused(loans, stream);
    throw;
  }
  release(loans, stream);
}

void ContextState::execute(Plan& plan, cudaStream_t stream) {
  enter();
  const std::span<const Claim> claims = plan.claims.all();
  if (plan.executor == Executor::in_queue) {
    plan.chosen().run(stream, claims);
    return;
  }
  for (const Claim& claim : claims) claim.resource->source().refresh(*claim.resource);
  std::vector<Loan> loans = std::move(spare_loans_);
  loans.clear();
  for (const Claim& claim : claims) {
    const Access granted = claim.resource->description().access;
    add_loan(loans, *claim.resource, granted == Access::read_write ? claim.least_access() : granted);
  }
  if (plan.executable->reaches_unseen()) add_heap_loans(loans);
  const std::uint64_t heap_version = heap().version();
  with_loans(loans, stream, [&] { plan.executable->run(stream, claims); });
  // A capture has added a block, which the queue must not take before this run is done.
  if (heap().version() != heap_version) with_resources(heap().claims(), stream, [] {});
  spare_loans_ = std::move(loans);
}

void ContextState::with_resources(std::span<const Claim> claims, cudaStream_t stream,
                                  const std::function<void()>& work) {
  std::vector<Loan> loans;
  for (const Claim& claim : claims) {
    if (claim.resource->source().maker().get() == this) add_loan(loans, *claim.resource, claim.least_access());
  }
  if (loans.empty()) {
    finish_copies_to_host();
    catch_up_with_graphics(stream);
    RunnerState::with_resources(claims, stream, work);
    return;
  }
  enter();
  with_loans(loans, stream, work);
}

const Resource& shared_with(std::string_view api, const Handle& handle) {
  const Resource& resource = *handle.resource();
  const std::shared_ptr<RunnerState> maker = resource.source().maker();
  if (resource.source().shared() && !maker) fail_as_orphan(resource.name());
  if (!resource.source().shared() || source_of(resource).working() ||
      static_cast<ContextState&>(*maker).graphics().api != api)
    fail(ErrorCode::wrong_context, resource.name(), "it is not shared with ", api);
  return resource;
}

std::shared_ptr<ContextState> enter_context(const MemorySource& source, std::string_view name) {
  auto context = std::static_pointer_cast<ContextState>(source.maker());
  if (!context) fail_as_orphan(name);
  context->enter();
  return context;
}

}  // namespace cugfx::detail
