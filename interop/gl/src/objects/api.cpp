#include <cstring>
#include <optional>
#include <random>

#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/gl_api.hpp>

namespace cugfx::gl {

using detail::fail;

namespace {

/// The generated loader takes OpenGL ES for a desktop version of the same number, which leaves these to be filled in.
void load_embedded(Api& gl, const Loader& loader) {
  const auto load = [&]<class Function>(Function& function, const std::string& name) {
    function = reinterpret_cast<Function>(loader(name.c_str()));
  };
  // This gives the suffix that an extension's functions have, or none if the context lacks it.
  const auto suffix_of = [&](std::string_view extension, bool is_core) -> std::optional<std::string> {
    if (is_core) return "";
    for (const char* vendor : {"EXT", "OES"}) {
      if (gl.has_extension(detail::text("GL_", vendor, '_', extension))) return vendor;
    }
    return std::nullopt;
  };
  const auto has = [&](std::string_view extension, bool is_core = false) {
    return suffix_of(extension, is_core).has_value();
  };
  const auto load_if_present = [&](auto& function, const char* name, std::string_view extension, bool is_core = false) {
    const std::optional<std::string> suffix = suffix_of(extension, is_core);
    if (suffix) load(function, name + *suffix);
    return static_cast<int>(suffix.has_value());
  };
  const bool is_3_2 = gl.VERSION_3_2 != 0;
  load(gl.FenceSync, "glFenceSync");
  load(gl.WaitSync, "glWaitSync");
  load(gl.ClientWaitSync, "glClientWaitSync");
  load(gl.DeleteSync, "glDeleteSync");
  load(gl.GetBufferParameteri64v, "glGetBufferParameteri64v");
  load(gl.TexStorage2D, "glTexStorage2D");
  load(gl.MemoryBarrier, "glMemoryBarrier");
  gl.ARB_texture_storage = gl.ARB_shader_image_load_store = 1;
  gl.ARB_copy_image = load_if_present(gl.CopyImageSubData, "glCopyImageSubData", "copy_image", is_3_2);
  gl.ARB_buffer_storage = load_if_present(gl.BufferStorage, "glBufferStorage", "buffer_storage");
  gl.ARB_clear_texture = load_if_present(gl.ClearTexImage, "glClearTexImage", "clear_texture");
  gl.ARB_viewport_array = static_cast<int>(is_3_2 && has("viewport_array"));
  gl.ARB_texture_view = static_cast<int>(has("texture_view"));
  gl.ARB_texture_cube_map_array = static_cast<int>(has("texture_cube_map_array", is_3_2));
  gl.ARB_texture_compression_bptc = static_cast<int>(has("texture_compression_bptc"));
  gl.has_norm16 = has("texture_norm16");
  gl.has_rgtc = has("texture_compression_rgtc");
  gl.has_srgb_s3tc = has("texture_compression_s3tc_srgb") || gl.has_extension("GL_NV_sRGB_formats");
  gl.reads_depth = gl.has_extension("GL_NV_read_depth");
}

}  // namespace

Api Api::load(const Loader& loader) {
  Api gl{};
  gl.context = current_context();
  if (gl.context == nullptr) fail(ErrorCode::no_context, {}, "no OpenGL context is current on this thread");
  const auto get = [](void* erased, const char* name) { return (*static_cast<const Loader*>(erased))(name); };
  gladLoadGLContextUserPtr(&gl, get, const_cast<Loader*>(&loader));
  gl.embedded = gl.VERSION_1_0 != 0 &&
                std::string_view(reinterpret_cast<const char*>(gl.GetString(GL_VERSION))).starts_with("OpenGL ES");
  if ((gl.embedded ? gl.VERSION_3_1 : gl.VERSION_3_3) == 0)
    fail(ErrorCode::opengl, {}, "cugfx needs OpenGL 3.3 or OpenGL ES 3.1, or later");
  if (gl.embedded) {
    load_embedded(gl, loader);
    return gl;
  }
  if ((gl.integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0)
    gl.pixel_transfer = reinterpret_cast<decltype(pixel_transfer)>(loader("glPixelTransferf"));
  return gl;
}

void Api::mark_share_group() {
  std::random_device random;
  detail::text("//", random(), random()).copy(marker_text.data(), marker_text.size() - 1);
  const GLchar* source = marker_text.data();
  marker = CreateShader(GL_VERTEX_SHADER);
  ShaderSource(marker, 1, &source, nullptr);
}

bool Api::is_current() const {
  const void* current = current_context();
  if (current == nullptr || marker == 0) return current == context;
  // Even the same address is no proof, because a new context may have that of one that has been destroyed.
  decltype(marker_text) text{};
  if (IsShader(marker) == GL_TRUE) GetShaderSource(marker, static_cast<GLsizei>(text.size()), nullptr, text.data());
  return text == marker_text;
}

bool Api::has_extension(std::string_view name) const {
  for (auto index = static_cast<GLuint>(integer(GL_NUM_EXTENSIONS)); index-- > 0;) {
    if (name == reinterpret_cast<const char*>(GetStringi(GL_EXTENSIONS, index))) return true;
  }
  return false;
}

void read_buffer(const Api& gl, GLuint buffer, std::size_t offset, std::span<std::byte> bytes) {
  const auto size = static_cast<GLsizeiptr>(bytes.size());
  const Binding source(gl, gl.BindBuffer, GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER, buffer);
  if (!gl.embedded) {
    gl.GetBufferSubData(GL_COPY_READ_BUFFER, static_cast<GLintptr>(offset), size, bytes.data());
    return;
  }
  // OpenGL ES reads a buffer only by mapping it, which imported and immutable storage may not allow.
  const OwnedName copy(gl, gl.GenBuffers, gl.DeleteBuffers);
  const Binding destination(gl, gl.BindBuffer, GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER, copy);
  gl.BufferData(GL_COPY_WRITE_BUFFER, size, nullptr, GL_STREAM_READ);
  gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset), 0, size);
  const void* mapped = gl.MapBufferRange(GL_COPY_WRITE_BUFFER, 0, size, GL_MAP_READ_BIT);
  if (mapped == nullptr) fail(ErrorCode::out_of_memory, {}, "OpenGL could not read ", size, " bytes of a buffer");
  std::memcpy(bytes.data(), mapped, bytes.size());
  gl.UnmapBuffer(GL_COPY_WRITE_BUFFER);
}

SwitchedOff::SwitchedOff(const Api& gl, GLenum capability)
    : gl_(gl), capability_(capability), was_on_(gl.IsEnabled(capability) == GL_TRUE) {
  if (was_on_) set(gl.Disable, gl.Disablei);
}

SwitchedOff::~SwitchedOff() {
  if (was_on_) set(gl_.Enable, gl_.Enablei);
}

/// Each viewport has its own scissor test. A blit heeds only the first, so the others are left as they are.
void SwitchedOff::set(PFNGLENABLEPROC all, PFNGLENABLEIPROC one) const {
  if (capability_ == GL_SCISSOR_TEST && gl_.ARB_viewport_array != 0) {
    one(capability_, 0);
  } else {
    all(capability_);
  }
}

/// OpenGL cannot be asked whether conditional rendering is active, but it refuses to begin it a second time.
bool may_discard_blits(const Api& gl) {
  if (gl.embedded) return false;
  const Quiet quiet(gl);
  const OwnedName query(gl, gl.GenQueries, gl.DeleteQueries);
  gl.GetError();
  gl.BeginQuery(GL_SAMPLES_PASSED, query);
  if (gl.GetError() != GL_NO_ERROR) return true;
  gl.EndQuery(GL_SAMPLES_PASSED);
  gl.BeginConditionalRender(query, GL_QUERY_NO_WAIT);
  if (gl.GetError() != GL_NO_ERROR) return true;
  gl.EndConditionalRender();
  return false;
}

}  // namespace cugfx::gl
