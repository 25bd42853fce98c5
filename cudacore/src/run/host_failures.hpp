#pragma once

#include <mutex>

#include <cugfx/detail/pass_data.hpp>
#include <cugfx/log.hpp>

namespace cugfx::detail {

/// Keeps the exceptions that a runner's host calls throw on CUDA's thread, until they can be thrown on the
/// application's. Any thread may use it.
class HostFailures {
 public:
  /// Only the first exception of each pass is kept.
  void keep(const std::shared_ptr<const PassData>& pass, std::exception_ptr thrown);
  /// These two throw an exception that is kept, if there is one, and forget it.
  void rethrow_from(const PassData& pass);
  void rethrow_any();
  /// Logs and forgets the exceptions that are still kept. The runner calls this as it ends, when no call is left to
  /// throw them.
  void log_all(const LogCallback& log);

 private:
  struct Failure {
    std::weak_ptr<const PassData> pass;
    std::string name;
    std::exception_ptr thrown;
  };

  void rethrow(std::vector<Failure>::iterator failure);
  std::vector<Failure>::iterator find(const PassData& pass);

  std::mutex mutex_;
  std::vector<Failure> failures_;
};

}  // namespace cugfx::detail
