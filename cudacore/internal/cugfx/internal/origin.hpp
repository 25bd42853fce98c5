#pragma once

#include <cugfx/device.hpp>
#include <cugfx/internal/description.hpp>
#include <cugfx/internal/storage.hpp>

namespace cugfx::detail {

class RunnerState;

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
  virtual std::shared_ptr<Allocation> allocate(const Description& description, OptionalStream stream);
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

}  // namespace cugfx::detail
