#pragma once

#include <cugfx/context.hpp>

namespace cugfx::test {

enum class Api : std::uint8_t { gl, vulkan };

/// The application's side of a test: a graphics device that draws into and reads shared images by its own API.
class Renderer {
 public:
  static constexpr std::size_t log_capacity = 1024;

  Renderer() = default;
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  virtual ~Renderer() = default;

  /// Replaces the context, if there is one.
  virtual void open_context(const RunnerOptions& options) = 0;
  virtual void close_context() = 0;
  virtual Context& context() = 0;
  /// On OpenGL this registers a texture that the renderer owns.
  virtual std::shared_ptr<Image> share_image(const ImageDesc& desc, const Sharing& sharing) = 0;

  /// Renders a rectangle of linear colour, and does not wait.
  virtual void draw(const Image& image, const Box& box, float4 color) = 0;
  /// Queues a copy of the last texel of a 4-byte image into the log, and does not wait.
  virtual void log_last_texel(const Image& image, std::size_t slot) = 0;
  virtual std::vector<std::uint32_t> read_log() = 0;
  virtual std::vector<std::byte> read(const Image& image) = 0;

  /// Ends the context and the device, and gives all that validation or debug output said.
  virtual std::vector<std::string> finish() = 0;
};

}  // namespace cugfx::test
