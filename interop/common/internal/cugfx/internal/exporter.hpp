#pragma once

#include <cugfx/device.hpp>
#include <cugfx/internal/description.hpp>
#include <cugfx/internal/fault_watch.hpp>
#include <cugfx/internal/os_handles.hpp>

namespace cugfx::detail {

struct ExportedMemory {
  OsHandle handle;
  /// Of a dedicated allocation.
  std::uint64_t size;
  bool color_attachment;
};

struct ExportedTimeline {
  OsHandle handle;
  HostTimeline host;
};

/// Allocates memory and semaphores for an API that can import them but not export. Each handle keeps its object alive.
class Exporter {
 public:
  Exporter() = default;
  Exporter(const Exporter&) = delete;
  Exporter& operator=(const Exporter&) = delete;
  virtual ~Exporter() = default;

  /// Why it cannot export such a resource, or empty.
  virtual std::string obstacle(const Description& description) = 0;
  virtual ExportedMemory allocate(const Description& description) = 0;
  virtual ExportedTimeline make_timeline() = 0;
};

/// A private Vulkan device on that GPU, which any thread may use. Throws, with the reason, if there is none to be had.
/// It lasts as long as the process: with NVIDIA's driver, destroying a Vulkan instance can end every EGL context.
Exporter& open_exporter(const Uuid& gpu);

}  // namespace cugfx::detail
