#include "handles.hpp"

#include <mutex>
#include <unordered_map>

namespace cugfx::plugin {

namespace {

struct Table {
  std::mutex mutex;
  /// Handles start far from any small number that a caller might pass by mistake, such as an OpenGL name.
  std::uintptr_t last = std::uintptr_t{1} << 40U;
  std::pmr::unordered_map<const void*, std::shared_ptr<Object>> objects{&recycled_memory()};
};

/// The table is never destroyed, because at exit the devices that its remaining objects need may be gone already.
Table& table() {
  static auto& instance = *new Table;
  return instance;
}

}  // namespace

std::pmr::memory_resource& recycled_memory() {
  // The pool is never destroyed, because the table lies in it.
  static auto& pool = *new std::pmr::synchronized_pool_resource({.largest_required_pool_block = std::size_t{1} << 20U});
  return pool;
}

void* add_handle(std::shared_ptr<Object> object) {
  const std::scoped_lock lock(table().mutex);
  table().last += alignof(std::max_align_t);
  void* handle = reinterpret_cast<void*>(table().last);  // NOLINT(performance-no-int-to-ptr): never followed
  table().objects[handle] = std::move(object);
  return handle;
}

std::shared_ptr<Object> find_handle(const void* handle) {
  const std::scoped_lock lock(table().mutex);
  const auto found = table().objects.find(handle);
  return found != table().objects.end() ? found->second : nullptr;
}

}  // namespace cugfx::plugin

cugfx_status cugfx_destroy(void* handle) {
  using namespace cugfx::plugin;
  return guarded([&] {
    if (handle == nullptr) return;
    // This reference keeps the object until the lock is released, because destroying it may wait for the GPU.
    const std::shared_ptr<Object> object = get<Object>(handle);
    std::unique_lock lock(table().mutex);
    table().objects.erase(handle);
    lock.unlock();
    object->close();
  });
}
