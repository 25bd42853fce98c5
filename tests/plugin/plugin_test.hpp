#pragma once

#include <cugfx.h>
#include <gmock/gmock.h>

#include "support/gpu.hpp"

namespace cugfx::test {

struct PluginCase {
  const char* name;
  bool vulkan;
  std::uint32_t executor;

  friend std::ostream& operator<<(std::ostream& out, const PluginCase& each) { return out << each.name; }
};

inline constexpr std::array<PluginCase, 5> plugin_cases{{{"gl_cuda_graph", false, CUGFX_EXECUTOR_CUDA_GRAPH},
                                                         {"vulkan_cuda_graph", true, CUGFX_EXECUTOR_CUDA_GRAPH},
                                                         {"vulkan_in_queue", true, CUGFX_EXECUTOR_IN_QUEUE},
                                                         {"gl_host", false, CUGFX_EXECUTOR_HOST},
                                                         {"vulkan_host", true, CUGFX_EXECUTOR_HOST}}};

/// Throws the plugin's message.
void must(cugfx_status status);
::testing::AssertionResult refused(cugfx_status status, cugfx_status expected, std::string_view words);

/// Drives libcugfx.so on a headless device, and reads pixels back through the graphics API.
class PluginTest : public ::testing::TestWithParam<PluginCase> {
 protected:
  void SetUp() override;
  void TearDown() override;

  static bool on_gpu() { return GetParam().executor != CUGFX_EXECUTOR_HOST; }

  /// The handle is destroyed after the test.
  template <class Opaque, class Create, class... Arguments>
  Opaque* make(Create create, Arguments... arguments) {
    Opaque* handle = nullptr;
    must(create(arguments..., &handle));
    handles_.push_back(handle);
    return handle;
  }
  template <class T>
  cugfx_param* param(const T& value) {
    return make<cugfx_param>(cugfx_param_create, &value, sizeof value);
  }
  cugfx_graph* graph() { return make<cugfx_graph>(cugfx_graph_create, nullptr); }
  cugfx_resource* image(std::uint32_t width, std::uint32_t height, const char* format = nullptr);
  cugfx_resource* buffer(std::uint32_t element, std::size_t count);
  /// Through a mapping.
  void write(cugfx_resource* resource, std::span<const std::byte> bytes);
  std::vector<std::byte> read(cugfx_resource* resource);

  static cugfx_resource_info describe(cugfx_resource* resource);
  /// Of an image with four bytes a texel.
  std::vector<std::array<int, 4>> pixels(cugfx_resource* image);

  cugfx_context* context = nullptr;
  std::vector<std::string> log;
  std::optional<testing::GlDevice> gl;
  std::optional<testing::VulkanDevice> vulkan;

 private:
  testing::TestGuard guard_;
  std::vector<void*> handles_;
};

}  // namespace cugfx::test
