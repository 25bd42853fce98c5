#pragma once

// Includes no OpenGL header, so it stands beside any loader.

#include <cugfx/context.hpp>

namespace cugfx::gl {

/// Finds OpenGL functions: `glfwGetProcAddress`, `eglGetProcAddress`, `SDL_GL_GetProcAddress` and the like.
class Loader {
 public:
  using Function = void (*)();

  template <class Result, class Char>
  Loader(Result (*get)(const Char*))
      : get_([get](const char* name) { return reinterpret_cast<Function>(get(reinterpret_cast<const Char*>(name))); }) {
  }

  Function operator()(const char* name) const { return get_(name); }

 private:
  std::function<Function(const char*)> get_;
};

/// Level 0 of a `GL_TEXTURE_2D`.
class Image : public cugfx::Image {
 public:
  Image() = default;

  /// The texture's name, which a resize keeps.
  [[nodiscard]] unsigned native() const;

 private:
  friend class Context;
  explicit Image(std::shared_ptr<detail::Resource> resource) : cugfx::Image(std::move(resource)) {}
};

/// Borrows the OpenGL context (3.3 or later, through GLX or EGL) that is current, which must be current again
/// for each call. GL bindings and pixel-store state are left as they were found.
class Context : public cugfx::Context {
 public:
  explicit Context(const Loader& loader, const RunnerOptions& options = {});

  /// Shares a texture that the application keeps. Resize it with `Image::resize`: while CUDA has it registered, the
  /// driver may refuse `glTexImage2D`. Where that succeeds, the new size is noticed at the next use.
  /// With `expected` set, a texture of any other format is refused.
  [[nodiscard]] Image register_texture(unsigned texture, const Sharing& sharing = {},
                                       std::optional<Format> expected = {});
  /// Makes a texture with linear filtering and clamped edges, and deletes it after its last use.
  [[nodiscard]] Image create_image(const ImageDesc& desc, const Sharing& sharing = {});
};

}  // namespace cugfx::gl
