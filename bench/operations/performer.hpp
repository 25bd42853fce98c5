#pragma once

#include <cugfx/gl.hpp>
#include <cugfx/testing/vulkan_device.hpp>

#include "operations.hpp"

namespace cugfx::bench {

/// A frame that fills each of some shared images several times over, with a colour that changes.
struct Workload {
  ImageDesc image;
  int images = 1;
  int passes = 1;
};

/// Of an RGBA8 image with as many bytes, which is what hand-written code makes.
inline Extent words_of(const ImageDesc& desc) {
  return {desc.extent.width * texel_size(desc.format) / 4, desc.extent.height};
}

/// One interface's way of doing each operation.
class Performer {
 public:
  Performer() = default;
  Performer(const Performer&) = delete;
  Performer& operator=(const Performer&) = delete;
  virtual ~Performer() = default;

  /// Follows each operation, and waits for it.
  virtual void finish() = 0;

  /// These make a resource, and drop it: an image, a buffer of as many bytes, and an image of the application's own,
  /// which is then shared.
  virtual Operation create(const ImageDesc& desc) = 0;
  virtual Operation create_buffer(const ImageDesc& desc) = 0;
  virtual Operation import(const ImageDesc& desc) = 0;
  virtual Operation resize(const ImageDesc& desc) = 0;
  /// Hands the images over and back, with no work between.
  virtual Operation map(const Workload& work) = 0;
  virtual Operation frame(const Workload& work) = 0;
  /// Records a new graph, and runs it once.
  virtual Operation first_frame(const Workload& work) = 0;
};

/// Those for OpenGL use the current context, which `RawTexture` must be able to call.
std::unique_ptr<Performer> by_hand(testing::VulkanDevice& device);
std::unique_ptr<Performer> by_hand_on_gl();
std::unique_ptr<Performer> in_cpp(testing::VulkanDevice& device, Executor executor);
std::unique_ptr<Performer> in_cpp(Route gl_route);
std::unique_ptr<Performer> through_plugin(testing::VulkanDevice& device, Executor executor);
std::unique_ptr<Performer> through_plugin(Route gl_route);

}  // namespace cugfx::bench
