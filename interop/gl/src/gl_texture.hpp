#pragma once

#include <glad/gl.h>

#include "route.hpp"

namespace cugfx::gl {

/// The borrowed OpenGL context.
struct Api : GladGLContext {
  const void* context = nullptr;

  [[nodiscard]] bool is_current() const;
};

/// Level 0 of a texture, as OpenGL has it now.
struct Level {
  Extent extent{};
  GLenum internal_format = 0;

  friend bool operator==(const Level&, const Level&) = default;
};

struct GlFormat {
  GLenum internal_format;
  GLenum layout;
  GLenum type;
};

GlFormat gl_format(Format format);
/// The format that stores the same bytes. Throws, naming the internal format, if there is none.
Format format_of(GLenum internal_format, std::string_view name);

/// A 2D texture. Every call restores the state that it changes, and leaves no GL error of its own.
class GlTexture final : public detail::GraphicsObject {
 public:
  /// Borrows the application's texture.
  GlTexture(const Api& gl, GLuint id, std::string name);
  /// Makes a texture with no storage, and owns it.
  GlTexture(const Api& gl, std::string name);
  ~GlTexture() override;

  [[nodiscard]] GLuint id() const { return id_; }
  /// Throws if the texture has been deleted or is not 2D.
  [[nodiscard]] Level level() const;
  [[nodiscard]] bool has_mip_levels() const;
  /// Throws unless `set_storage` can give it this description.
  void require_resizable(const detail::Description& description) const;
  /// Gives it new, zeroed storage.
  void set_storage(Extent extent, Format format) const;

  void read(Format format, void* texels) const;
  void write(Extent extent, Format format, const void* texels) const;

 private:
  class Binding;

  /// Shaders' image stores are the one kind of write that OpenGL does not order by itself.
  void wait_for_image_stores() const;

  const Api& gl_;
  std::string name_;
  GLuint id_ = 0;
  bool owned_;
};

}  // namespace cugfx::gl
