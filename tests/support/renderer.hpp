#pragma once

#include <cugfx/context.hpp>

namespace cugfx::test {

enum class Api : std::uint8_t { gl, vulkan };
enum class Owner : std::uint8_t { cugfx, application };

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
  /// On Vulkan the application's own image is exportable, at an offset in a larger block, unless it is to be staged.
  virtual std::shared_ptr<Image> share_image(const ImageDesc& desc, const Sharing& sharing, Owner owner) = 0;
  /// By the owner that can resize it with most left to go wrong: the application on OpenGL, and cugfx on Vulkan.
  virtual std::shared_ptr<Image> share_image(const ImageDesc& desc, const Sharing& sharing) = 0;
  /// Does not ask cugfx.
  virtual bool supports(const ImageDesc& desc) = 0;
  /// Destroys the application's own images, which nothing may still share.
  virtual void free_own_images() = 0;
  /// A second handle to one of the application's own images.
  virtual std::shared_ptr<Image> share_again(const Image& image, const Sharing& sharing) = 0;

  /// A buffer that cugfx creates, and the graphics API's own ways to write and read it. Only the read waits.
  virtual Slice<unsigned> share_words(std::size_t count, const Sharing& sharing) = 0;
  virtual void fill_words(const Slice<unsigned>& buffer, std::size_t first, std::size_t count, unsigned value) = 0;
  virtual std::vector<unsigned> read_words(const Slice<unsigned>& buffer) = 0;

  /// Renders a rectangle of linear colour, and does not wait.
  virtual void draw(const Image& image, const Box& box, float4 color) = 0;
  /// Queues a copy of the last texel of a 4-byte image into the log, and does not wait.
  virtual void log_last_texel(const Image& image, std::size_t slot) = 0;
  virtual std::vector<std::uint32_t> read_log() = 0;
  virtual std::vector<std::byte> read_level(const Image& image, int level) = 0;
  virtual void write_level(const Image& image, int level, std::span<const std::byte> texels) = 0;
  std::vector<std::byte> read(const Image& image) { return read_level(image, 0); }

  /// Ends the context, and on Vulkan the device, and gives all that validation or debug output said.
  virtual std::vector<std::string> finish() = 0;
};

}  // namespace cugfx::test
