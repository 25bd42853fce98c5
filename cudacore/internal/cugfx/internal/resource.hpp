#pragma once

#include <vector>

#include <cugfx/detail/versioned.hpp>
#include <cugfx/device.hpp>
#include <cugfx/internal/description.hpp>
#include <cugfx/internal/storage.hpp>
#include <cugfx/internal/teardown.hpp>

namespace cugfx::detail {

class RunnerState;
struct EarlierWork;

/// Where a resource's memory comes from, each time that it needs some. This base class gives local memory;
/// the interop layers derive the kinds that graphics shares.
class MemorySource {
 public:
  /// With no device, the memory is the host's.
  MemorySource(std::optional<Device> device, std::weak_ptr<RunnerState> maker, Memory memory = Memory::device)
      : device_(device), maker_(std::move(maker)), memory_(memory) {}
  MemorySource(const MemorySource&) = delete;
  MemorySource& operator=(const MemorySource&) = delete;
  virtual ~MemorySource() = default;

  [[nodiscard]] std::optional<Device> device() const { return device_; }
  [[nodiscard]] Space home() const { return device_ ? Space::cuda : Space::host; }
  [[nodiscard]] Memory memory() const { return memory_; }
  /// The runner that made the resource, while it lives.
  [[nodiscard]] std::shared_ptr<RunnerState> maker() const { return maker_.lock(); }

  [[nodiscard]] virtual bool reaches(Space space) const { return space == home(); }
  /// Whether the memory must be taken from a graphics API before it is used at home.
  [[nodiscard]] virtual bool shared() const { return false; }
  /// Whether the application chose the memory, so that another resource may lie in it too.
  [[nodiscard]] virtual bool foreign() const { return false; }
  /// Whether the application may add mip levels to the image.
  [[nodiscard]] virtual bool may_gain_levels() const { return false; }
  /// Words for why the memory is out of the reach of Vulkan, or of the other executors.
  [[nodiscard]] virtual std::string_view kind() const;

  /// Whether a new buffer is zeroed, as a new image always is.
  [[nodiscard]] bool zeroes_buffers() const { return shared() || !device_; }
  /// For a description that is valid and has some capacity.
  virtual Kept<Storage> allocate(const Description& description, OptionalStream stream);
  /// Readies the graphics API for `refresh`. A run or map has done that already, once for all its resources.
  virtual void enter(std::string_view /*name*/) {}
  /// Takes in a change that the application made to the resource behind cugfx's back.
  virtual void refresh(Resource& /*resource*/) {}
  /// Does both of those, if the graphics API can be called from here.
  virtual void look_for_changes(Resource& /*resource*/) {}
  /// Gives an image a new size and zeroed memory, or throws and leaves it as it was.
  virtual void resize_image(Resource& image, Extent extent);

 private:
  std::optional<Device> device_;
  std::weak_ptr<RunnerState> maker_;
  Memory memory_;
};

/// An identity with a description and, unless it has no capacity, memory. Its version is its generation.
class Resource : public Versioned, public std::enable_shared_from_this<Resource> {
 public:
  /// Allocates from the origin.
  Resource(Description description, std::shared_ptr<MemorySource> source, OptionalStream stream = {});
  /// Takes memory that exists already.
  Resource(Description description, std::shared_ptr<MemorySource> source, Kept<Storage> memory);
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
  [[nodiscard]] std::shared_ptr<const void> pin_memory() const { return memory_.slot(); }

  /// Within the capacity.
  void set_extent(Extent extent);
  /// Exchanges size and memory with a resource of the same origin.
  void take_memory_of(Resource& other);
  /// Leaves the resource empty.
  void drop_memory(OptionalStream stream = {});

  /// The runners whose graphs use it, so that direct work can keep its place among their runs.
  [[nodiscard]] const std::vector<std::weak_ptr<RunnerState>>& users() const { return users_; }
  void add_user(const std::weak_ptr<RunnerState>& user);
  EarlierWork& earlier_work() { return *earlier_work_; }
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
  Kept<Storage> memory_;
  std::vector<std::weak_ptr<RunnerState>> users_;
  std::shared_ptr<BoundsReport> bounds_report_;
  std::unique_ptr<Storage> linear_twin_;
  std::unique_ptr<EarlierWork> earlier_work_;
  std::atomic<bool> address_taken_ = false;
  bool mapped_ = false;
};

[[noreturn]] void fail_as_orphan(std::string_view name);

}  // namespace cugfx::detail
