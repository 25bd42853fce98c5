#pragma once

#include <map>
#include <mutex>

#include <cugfx/internal/storage.hpp>

namespace cugfx::detail {

/// Device memory that only one runner's runs use. They are in order, so what one graph gives back the next may take at
/// once, where freeing it would wait for the whole device.
class SpareMemory : public std::enable_shared_from_this<SpareMemory> {
 public:
  /// On the current device. It comes back when it is dropped, on any thread.
  std::shared_ptr<Storage> take(std::size_t bytes, std::string name);

 private:
  std::mutex mutex_;
  std::multimap<std::size_t, std::unique_ptr<Storage>> by_size_;
};

}  // namespace cugfx::detail
