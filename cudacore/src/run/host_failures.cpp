#include "run/host_failures.hpp"

#include <algorithm>
#include <utility>

#include <cugfx/internal/fail.hpp>

namespace cugfx::detail {

std::vector<HostFailures::Failure>::iterator HostFailures::find(const PassData& pass) {
  return std::ranges::find(failures_, &pass, [](const Failure& failure) { return failure.pass.lock().get(); });
}

void HostFailures::keep(const std::shared_ptr<const PassData>& pass, std::exception_ptr thrown) {
  const std::scoped_lock lock(mutex_);
  if (find(*pass) == failures_.end()) failures_.push_back({pass, pass->name, std::move(thrown)});
}

void HostFailures::rethrow(std::vector<Failure>::iterator failure) {
  if (failure == failures_.end()) return;
  const std::exception_ptr thrown = failure->thrown;
  failures_.erase(failure);
  std::rethrow_exception(thrown);
}

void HostFailures::rethrow_from(const PassData& pass) {
  const std::scoped_lock lock(mutex_);
  rethrow(find(pass));
}

void HostFailures::rethrow_any() {
  const std::scoped_lock lock(mutex_);
  rethrow(failures_.begin());
}

void HostFailures::log_all(const LogCallback& log) {
  const std::scoped_lock lock(mutex_);
  for (const Failure& failure : std::exchange(failures_, {})) {
    try {
      std::rethrow_exception(failure.thrown);
    } catch (const std::exception& error) {
      log(text('\'', failure.name, "' threw, and nothing waited for it: ", error.what()));
    } catch (...) {
      log(text('\'', failure.name, "' threw, and nothing waited for it"));
    }
  }
}

}  // namespace cugfx::detail
