#pragma once

// Includes no OpenGL header, so it stands beside any loader.

#include <cugfx/context.hpp>
#include <cugfx/detail/with_native.hpp>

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

/// All 0 for a format that OpenGL lacks. A compressed one has no layout or type.
struct NativeFormat {
  unsigned internal_format;
  unsigned layout;
  unsigned type;
};

NativeFormat native_format(Format format);

/// The name of a shared object. The application's own keeps it. One that cugfx made gets another when a resize gives
/// it new memory, and has 0 while it has none.
unsigned native_name(const Handle& shared);
/// `GL_TEXTURE_2D`, `GL_RENDERBUFFER` and so on.
unsigned native_target(const cugfx::Image& shared);

class Context;

/// A texture or a renderbuffer. It is a `cugfx::Image` whose `native()` gives its `native_name`.
using Image = detail::WithNative<cugfx::Image, Context, native_name>;
/// A buffer object, for any target. It is a `cugfx::Buffer` whose `native()` gives its `native_name`.
template <class T>
using Buffer = detail::WithNative<cugfx::Buffer<T>, Context, native_name>;

struct BufferDesc {
  std::size_t count = 0;
  std::string name = "buffer";
};

/// Borrows the OpenGL context (3.3 or later, through GLX or EGL) that is current, which must be current again
/// for each call. GL bindings and pixel-store state are left as they were found.
class Context : public cugfx::Context {
 public:
  explicit Context(const Loader& loader, const RunnerOptions& options = {});

  /// Shares a texture that the application keeps, with its mip levels. Resize it with `Image::resize`: while CUDA has
  /// it registered, the driver may refuse `glTexImage2D`. Where new storage or new levels are allowed, they are
  /// noticed at the next use. With `expected` set, a texture of any other format is refused.
  [[nodiscard]] Image register_texture(unsigned texture, const Sharing& sharing = {},
                                       std::optional<Format> expected = {});
  [[nodiscard]] Image register_renderbuffer(unsigned renderbuffer, const Sharing& sharing = {},
                                            std::optional<Format> expected = {});
  /// It has as many elements as fit. Resize it with `glBufferData`, which is noticed at the next use.
  template <class T>
  [[nodiscard]] Buffer<T> register_buffer(unsigned buffer, const Sharing& sharing = {}) {
    return Buffer<T>(register_elements(buffer, sizeof(T), sharing));
  }

  /// Makes a texture with clamped edges and, unless it holds integers, linear filtering. It is deleted after its last
  /// use.
  [[nodiscard]] Image create_image(const ImageDesc& desc, const Sharing& sharing = {});
  template <class T>
  [[nodiscard]] Buffer<T> create_buffer(const BufferDesc& desc, const Sharing& sharing = {}) {
    Buffer<T> buffer(make_empty_buffer(desc, sizeof(T), sharing));
    buffer.resize(desc.count);
    return buffer;
  }

  /// These make an object in memory that Vulkan exported and has released. An image is as described, with optimal
  /// tiling, in the general layout; `attachment` says whether its usage includes colour attachment.
  [[nodiscard]] Image import_image(const ExternalMemory& memory, const ImageDesc& desc, const Sharing& sharing = {},
                                   bool attachment = true);
  template <class T>
  [[nodiscard]] Buffer<T> import_buffer(const ExternalMemory& memory, const BufferDesc& desc,
                                        const Sharing& sharing = {}) {
    return Buffer<T>(import_elements(memory, desc, sizeof(T), sharing));
  }

 private:
  using Elements = std::shared_ptr<detail::Resource>;
  Elements register_elements(unsigned buffer, std::size_t element_size, const Sharing& sharing);
  Elements make_empty_buffer(const BufferDesc& desc, std::size_t element_size, const Sharing& sharing);
  Elements import_elements(const ExternalMemory& memory, const BufferDesc& desc, std::size_t element_size,
                           const Sharing& sharing);
};

}  // namespace cugfx::gl
