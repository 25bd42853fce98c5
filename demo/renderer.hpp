#pragma once

#include <cugfx/context.hpp>
#include <cugfx/testing/pixels.hpp>

struct ImDrawData;

namespace cugfx::demo {

class Window;

struct Vertex {
  float3 position;
  /// RGBA8. Alpha is extra brightness.
  unsigned color;
};

/// What the shaders get.
struct Uniforms {
  /// From the world to clip space, column by column.
  std::array<float, 16> transform{};
  float4 settings{};
};

/// One pass of rasterising: points whose light adds up or, with depth, lit triangles. It clears its images first.
struct Drawing {
  const Image& color;
  const Image* depth;
  Slice<Vertex> vertices;
  Uniforms uniforms;
  float4 background;

  static constexpr Format color_format = Format::rgba16_float;
  static constexpr Format depth_format = Format::d32_float;
};

/// All that the demo asks of a graphics API, so that scenes are written once.
class Renderer {
 public:
  Renderer() = default;
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  virtual ~Renderer() = default;

  /// Replaces the context. What the old one shared becomes unusable.
  virtual void open_context(Executor executor) = 0;
  virtual Context& context() = 0;
  virtual Image create_image(const ImageDesc& desc, const Sharing& sharing) = 0;
  virtual Buffer<Vertex> create_vertices(std::size_t count, const Sharing& sharing) = 0;

  virtual void draw(const Drawing& drawing) = 0;

  /// Call it before each frame of Dear ImGui.
  virtual void prepare_ui() = 0;
  /// Stretches the picture over the window, or draws it off screen if there is none. `ui` may be null.
  virtual void present(const Image& picture, Extent extent, ImDrawData* ui, bool vsync) = 0;
  /// Draws the same off screen, and reads it back.
  virtual testing::Pixels capture(const Image& picture, Extent extent, ImDrawData* ui) = 0;

 protected:
  static Uniforms presenting(const Image& picture) {
    return {.settings = {0, 0, 0, picture.format() == Drawing::color_format ? 1.0f : 0.0f}};
  }
};

/// The window may be null. A Dear ImGui context must outlive them.
std::unique_ptr<Renderer> make_gl_renderer(const Window* window);
std::unique_ptr<Renderer> make_vulkan_renderer(const Window* window);

}  // namespace cugfx::demo
