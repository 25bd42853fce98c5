#pragma once

#include <vector>

#include <cugfx/detail/versioned.hpp>
#include <cugfx/internal/origin.hpp>
#include <cugfx/internal/queued_work.hpp>
#include <cugfx/internal/stream_order.hpp>

namespace cugfx::detail {

/// An identity with a description and, unless it has no capacity, memory. Its version is its generation.
class Resource : public Versioned, public std::enable_shared_from_this<Resource> {
 public:
  /// Allocates from the origin.
  Resource(Description description, std::shared_ptr<MemorySource> source, OptionalStream stream = {});
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  ~Resource();

  /// How many there are in the process.
  static std::ptrdiff_t alive();

  [[nodiscard]] const std::string& name() const { return description_.name; }
  [[nodiscard]] const Description& description() const { return description_; }
  [[nodiscard]] bool empty() const { return description_.extent.empty(); }
  [[nodiscard]] MemorySource& source() const { return *source_; }
  [[nodiscard]] const std::shared_ptr<MemorySource>& shared_source() const { return source_; }

  /// Throws if the resource is empty or its context has ended.
  [[nodiscard]] Storage& storage() const;
  /// Throws as well if the space cannot reach it.
  [[nodiscard]] Storage& storage_in(Space space) const;

  /// Keeps the present memory alive, whatever becomes of the resource.
  [[nodiscard]] std::shared_ptr<const void> pin_memory() const { return allocation_; }

  /// Within the capacity.
  void set_extent(Extent extent);
  /// Exchanges size and memory with a resource of the same origin.
  void take_memory_of(Resource& other);
  /// Leaves the resource empty.
  void drop_memory(OptionalStream stream = {});

  /// The runners whose graphs use it, so that direct work can keep its place among their runs.
  [[nodiscard]] const std::vector<std::weak_ptr<RunnerState>>& users() const { return users_; }
  void add_user(const std::weak_ptr<RunnerState>& user);
  QueuedWork& queued_work() { return queued_work_; }
  /// The order of the runner that last ran or mapped it.
  LastUser& last_user() { return last_user_; }
  /// Whether the application may use its memory in launches of its own, at any time.
  [[nodiscard]] bool address_taken() const { return address_taken_; }
  void note_address_taken() { address_taken_ = true; }

  BoundsReport& bounds_report();
  /// Device memory of an image's size, made once, in which mappings show it as rows.
  Storage& linear_twin();

  /// For work outside a run or a mapping: takes in what the application has done to it. Refuses one that is mapped.
  void catch_up();
  void require_unmapped() const;
  /// Refuses an access that the resource's own does not cover.
  void require_access(Access wanted) const;
  void set_mapped(bool mapped) { mapped_ = mapped; }
  [[nodiscard]] bool mapped() const { return mapped_; }

 private:
  Description description_;
  std::shared_ptr<MemorySource> source_;
  std::shared_ptr<Allocation> allocation_;
  std::vector<std::weak_ptr<RunnerState>> users_;
  std::shared_ptr<BoundsReport> bounds_report_;
  std::unique_ptr<Storage> linear_twin_;
  QueuedWork queued_work_;
  LastUser last_user_;
  std::atomic<bool> address_taken_ = false;
  bool mapped_ = false;
};

[[noreturn]] void fail_as_orphan(std::string_view name);

}  // namespace cugfx::detail
