#pragma once

#include <functional>
#include <span>

#include <cugfx/device.hpp>

#include "description.hpp"
#include "storage.hpp"

namespace cugfx::detail {

class Engine;

/// Work on memory in hand: queued on the stream in CUDA's space, done at once in the host's.
using DirectWork = std::function<void(Space, cudaStream_t)>;

/// Where a resource's memory comes from, each time that it needs some. This base class gives local memory;
/// the interop layers derive the kinds that graphics shares.
class Origin {
 public:
  /// With no device, the memory is the host's.
  Origin(std::optional<Device> device, std::weak_ptr<Engine> maker) : device_(device), maker_(std::move(maker)) {}
  Origin(const Origin&) = delete;
  Origin& operator=(const Origin&) = delete;
  virtual ~Origin() = default;

  [[nodiscard]] std::optional<Device> device() const { return device_; }
  [[nodiscard]] Space home() const { return device_ ? Space::cuda : Space::host; }
  /// The runner that made the resource, while it lives.
  [[nodiscard]] std::shared_ptr<Engine> maker() const { return maker_.lock(); }

  [[nodiscard]] virtual bool reaches(Space space) const { return space == home(); }
  /// Whether the memory must be taken from a graphics API before it is used at home.
  [[nodiscard]] virtual bool shared() const { return false; }
  /// Words for why the memory is out of the reach of Vulkan, or of the other executors.
  [[nodiscard]] virtual std::string_view kind() const;

  /// Zeroed memory for a description that is valid and not empty.
  virtual std::shared_ptr<Allocation> allocate(const Description& description);
  /// Takes in a change that the application made to the resource behind cugfx's back.
  virtual void refresh(Resource& /*resource*/) {}
  /// Gives an image a new size and zeroed memory, or throws and leaves it as it was.
  virtual void resize_image(Resource& image, Extent extent);

  /// Does `work` on resources of this origin, after everything queued before, and waits for it.
  void work_directly(std::span<Resource* const> resources, Access access, const DirectWork& work) const;

 private:
  std::optional<Device> device_;
  std::weak_ptr<Engine> maker_;
};

}  // namespace cugfx::detail
