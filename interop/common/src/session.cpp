#include "session.hpp"

#include <algorithm>
#include <exception>

#include "fail.hpp"
#include "mapping_state.hpp"
#include "trace.hpp"

namespace cugfx::detail {

namespace {

std::optional<Device> matching_device(const RunnerOptions& options, const GraphicsDevice& graphics) {
  if (options.executor == Executor::host || !graphics.uuid) return std::nullopt;
  return Device::with_uuid(*graphics.uuid);
}

std::string obstacle_between(const GraphicsDevice& graphics, std::optional<Device> cuda) {
  if (!cuda) return "the host executor works in host memory";
  if (graphics.uuid == cuda->uuid()) return {};
  return text(graphics.api, " runs on '", graphics.name, "' but CUDA on '", cuda->name(),
              "', another device; on a laptop, try __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia "
              "__VK_LAYER_NV_optimus=NVIDIA_only");
}

/// The loans at the front that share a router.
std::span<const Loan> first_batch(std::span<const Loan> loans) {
  const Router* router = &loans.front().link->router();
  return {loans.begin(), std::ranges::find_if(loans, [&](const Loan& loan) { return &loan.link->router() != router; })};
}

/// Tries every route, whatever the others do, and returns the first failure.
std::exception_ptr give_back(std::span<const Loan> loans, cudaStream_t stream) {
  std::exception_ptr failure;
  while (!loans.empty()) {
    const std::span<const Loan> batch = first_batch(loans);
    loans = loans.subspan(batch.size());
    try {
      batch.front().link->router().release(batch, stream);
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  }
  return failure;
}

/// Nothing was written, so the staged route must not copy its twin over the application's contents.
void give_back_unused(std::span<Loan> loans, cudaStream_t stream) {
  for (Loan& loan : loans) loan.access = Access::read_only;
  give_back(loans, stream);
}

}  // namespace

Session::Session(const RunnerOptions& options, GraphicsDevice graphics)
    : Engine(options, matching_device(options, graphics)),
      graphics_(std::move(graphics)),
      zero_copy_obstacle_(obstacle_between(graphics_, device())) {}

Session::~Session() = default;

void Session::enter() {
  if (!is_current())
    fail(ErrorCode::no_context, {}, "the ", graphics_.api,
         " context that cugfx borrowed is not current on this thread");
  const DeviceScope scope(device());
  if (!overdue_loans_.empty()) {
    const auto resources = std::exchange(overdue_resources_, {});
    release(std::exchange(overdue_loans_, {}), stream());
  }
  std::vector<std::unique_ptr<Storage>> dropped;
  std::erase_if(allocations_, [&](const std::shared_ptr<Allocation>& allocation) {
    if (!allocation->dropped) return false;
    dropped.push_back(std::move(allocation->storage));
    return true;
  });
  retire(dropped);
}

std::shared_ptr<Allocation> Session::adopt(std::unique_ptr<Storage> storage) {
  return allocations_.emplace_back(std::make_shared<Allocation>(std::move(storage)));
}

std::vector<std::unique_ptr<Storage>> Session::take_all_storage() {
  std::vector<std::unique_ptr<Storage>> all;
  all.reserve(allocations_.size());
  for (const auto& allocation : allocations_) all.push_back(std::move(allocation->storage));
  allocations_.clear();
  return all;
}

RouteInfo Session::choose_route(std::optional<Route> requested, std::string_view name, std::string_view obstacle) {
  if (requested == Route::staged) return {Route::staged, "it was asked for"};
  const Route zero_copy = graphics_.zero_copy_route;
  if (requested && *requested != zero_copy) {
    fail(ErrorCode::unsupported_route, name, graphics_.api, " has the routes ", zero_copy, " and staged, not ",
         *requested);
  }
  if (!zero_copy_obstacle_.empty()) obstacle = zero_copy_obstacle_;
  if (obstacle.empty()) return {zero_copy};
  if (requested) fail(ErrorCode::unsupported_route, name, "it cannot take the ", zero_copy, " route: ", obstacle);
  if (device() && obstacle != last_logged_obstacle_) {
    last_logged_obstacle_ = obstacle;
    log(text("copying through host memory: ", obstacle));
  }
  return {Route::staged, std::string(obstacle)};
}

void Session::add_loan(std::vector<Loan>& loans, Resource& resource, Access access) {
  if (resource.origin().shared() && !resource.empty()) loans.push_back({&resource, &link_of(resource), access});
}

void Session::acquire(std::span<Loan> loans, cudaStream_t stream) {
  const TraceRange range("take from graphics");
  std::ranges::sort(loans, {}, [](const Loan& loan) { return &loan.link->router(); });
  begin_on(stream);
  std::size_t taken = 0;
  try {
    while (taken < loans.size()) {
      const std::span<const Loan> batch = first_batch(loans.subspan(taken));
      batch.front().link->router().acquire(batch, stream);
      taken += batch.size();
    }
  } catch (...) {
    give_back_unused(loans.first(taken), stream);
    throw;
  }
}

void Session::release(std::span<const Loan> loans, cudaStream_t stream) {
  const TraceRange range("give to graphics");
  std::exception_ptr failure;
  try {
    // Another mapping may have ended since this one began.
    begin_on(stream);
  } catch (...) {
    failure = std::current_exception();
  }
  const std::exception_ptr route_failure = give_back(loans, stream);
  if (failure || route_failure) std::rethrow_exception(failure ? failure : route_failure);
  end_on(stream);
}

void Session::release_later(std::span<const Loan> loans, cudaStream_t stream) {
  for (const Loan& loan : loans) {
    overdue_loans_.push_back(loan);
    overdue_resources_.push_back(loan.resource->shared_from_this());
  }
  begin_on(stream);
  end_on(stream);
}

template <class Work>
void Session::with_loans(std::span<Loan> loans, cudaStream_t stream, const Work& work) {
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

void Session::execute(Plan& plan) {
  enter();
  const std::span<const Claim> claims = plan.claims.all();
  if (plan.executor == Executor::in_queue) {
    plan.program->run(stream(), claims);
    return;
  }
  for (const Claim& claim : claims) claim.resource->origin().refresh(*claim.resource);
  std::vector<Loan> loans = std::move(spare_loans_);
  loans.clear();
  for (const Claim& claim : claims) {
    const Access granted = claim.resource->description().access;
    add_loan(loans, *claim.resource, granted == Access::read_write ? claim.access() : granted);
  }
  with_loans(loans, stream(), [&] { plan.program->run(stream(), claims); });
  spare_loans_ = std::move(loans);
}

void Session::with_resources(std::span<const Need> needs, cudaStream_t stream, const std::function<void()>& work) {
  std::vector<Loan> loans;
  for (const Need& need : needs) {
    if (need.resource->origin().maker().get() == this) add_loan(loans, *need.resource, need.access);
  }
  if (loans.empty()) {
    Engine::with_resources(needs, stream, work);
    return;
  }
  enter();
  with_loans(loans, stream, work);
}

std::shared_ptr<Session> enter_session(const Origin& origin, std::string_view name) {
  auto session = std::static_pointer_cast<Session>(origin.maker());
  if (!session) fail(ErrorCode::no_context, name, "the context that shared it has been destroyed");
  session->enter();
  return session;
}

}  // namespace cugfx::detail
