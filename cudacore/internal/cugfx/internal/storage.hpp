#pragma once

#include <atomic>

#include <cugfx/handle.hpp>
#include <cugfx/sampler.hpp>
#include <cugfx/texel.hpp>

namespace cugfx::detail {

/// One piece of memory, as seen from each address space that its origin reaches.
/// Buffers and host images answer `address`; other images answer the rest.
class Storage {
 public:
  Storage() = default;
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  virtual ~Storage() = default;

  virtual std::byte* address(Space /*space*/) { return nullptr; }
  virtual cudaSurfaceObject_t surface(Space /*space*/, int /*level*/) { return 0; }
  /// Of one level, or else of the chain.
  virtual cudaTextureObject_t texture(Space /*space*/, const Sampler& /*sampler*/, std::optional<int> /*level*/) {
    return 0;
  }
  virtual cudaArray_t array(int /*level*/) { return nullptr; }

  /// Tells it from earlier memory at the same address.
  [[nodiscard]] std::uint64_t serial() const { return serial_; }

  /// Gives up the memory without waiting, if it can; the destructor then need not wait either. Memory whose address
  /// the application took may be in use on any stream, and so is not freed in this one's order.
  virtual void free_on(cudaStream_t /*stream*/, bool /*address_taken*/) {}

 private:
  static inline std::atomic<std::uint64_t> made = 0;
  std::uint64_t serial_ = ++made;
};

/// Lets a graphics context share storage with a resource, so that either may end first.
struct Allocation {
  explicit Allocation(std::unique_ptr<Storage> owned) : storage(std::move(owned)) {}

  /// The context takes this away when it ends, or once the resource has dropped it.
  std::unique_ptr<Storage> storage;
  /// The resource sets this, from any thread.
  std::atomic<bool> dropped = false;
};

}  // namespace cugfx::detail
