#include "objects/buffer.hpp"

#include <cugfx/internal/fail.hpp>

namespace cugfx::gl {

using detail::Description;

GlBuffer::GlBuffer(const Api& gl, std::string name)
    : Importable(gl, GL_COPY_WRITE_BUFFER, {gl, gl.GenBuffers, gl.DeleteBuffers}, std::move(name)) {}

/// For the two copy targets, one constant names both the target and the query of its binding.
Binding GlBuffer::bind(GLenum target, GLuint buffer) const { return {gl(), gl().BindBuffer, target, target, buffer}; }

GlStorage GlBuffer::storage() const {
  require_object(gl().IsBuffer(id()), "buffer");
  const Binding binding = bind(target(), id());
  GLint64 bytes = 0;
  gl().GetBufferParameteri64v(target(), GL_BUFFER_SIZE, &bytes);
  const bool persistent =
      gl().ARB_buffer_storage != 0 && (parameter(GL_BUFFER_STORAGE_FLAGS) & GL_MAP_PERSISTENT_BIT) != 0;
  if (parameter(GL_BUFFER_MAPPED) != GL_FALSE && (parameter(GL_BUFFER_ACCESS_FLAGS) & GL_MAP_PERSISTENT_BIT) == 0)
    detail::fail(ErrorCode::already_mapped, name(), "OpenGL has it mapped; call glUnmapBuffer first");
  return {.extent = bytes, .persistent = persistent};
}

GLint GlBuffer::parameter(GLenum name) const {
  GLint value = 0;
  gl().GetBufferParameteriv(target(), name, &value);
  return value;
}

detail::Verdict GlBuffer::can_register() const {
  if (!storage().persistent) return {};
  return detail::obstacle("CUDA works on a separate copy of a buffer that can be mapped persistently");
}

/// The host may write to a persistently mapped buffer at any time. The copy replaces the whole buffer, so it must
/// finish now, or it could land on top of such a write. On NVIDIA's OpenGL ES, `glBufferSubData` overtakes the copy
/// too.
void GlBuffer::finish_copies() const {
  if (!gl().embedded && !storage().persistent) return;
  if (gl().ARB_shader_image_load_store != 0 && gl().ARB_buffer_storage != 0)
    gl().MemoryBarrier(GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT);
  gl().Finish();
}

void GlBuffer::note_outside_use() const {
  const Binding own = bind(target(), id());
  const Binding spare = bind(GL_COPY_READ_BUFFER, spare_);
  gl().CopyBufferSubData(target(), GL_COPY_READ_BUFFER, 0, 0, 1);
  gl().CopyBufferSubData(GL_COPY_READ_BUFFER, target(), 0, 0, 1);
}

void GlBuffer::allocate(const Description& description, GLenum /*internal_format*/) const {
  const Binding binding = bind(target(), id());
  gl().BufferData(target(), static_cast<GLsizeiptr>(detail::whole_words(description.size_bytes())), nullptr,
                  GL_DYNAMIC_COPY);
}

void GlBuffer::use_memory(const Description& description, GLuint memory, std::uint64_t offset) {
  spare_ = {gl(), gl().GenBuffers, gl().DeleteBuffers};
  const Binding spare = bind(GL_COPY_READ_BUFFER, spare_);
  gl().BufferData(GL_COPY_READ_BUFFER, 4, nullptr, GL_STATIC_COPY);
  GLint spare_bytes = 0;
  gl().GetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &spare_bytes);
  if (spare_bytes == 0) {
    gl().GetError();
    detail::fail(ErrorCode::out_of_memory, name(), "OpenGL could not give it storage for ", description.capacity);
  }
  const Binding binding = bind(target(), id());
  gl().BufferStorageMemEXT(target(), static_cast<GLsizeiptr>(description.size_bytes()), memory, offset);
}

std::byte* GlBuffer::allocate_mapped(std::size_t bytes) const {
  constexpr GLbitfield access = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  const Binding binding = bind(target(), id());
  gl().BufferStorage(target(), static_cast<GLsizeiptr>(bytes), nullptr, access | GL_CLIENT_STORAGE_BIT);
  void* mapped = gl().MapBufferRange(target(), 0, static_cast<GLsizeiptr>(bytes), access);
  if (mapped != nullptr) return static_cast<std::byte*>(mapped);
  while (gl().GetError() == GL_OUT_OF_MEMORY) {
  }
  detail::fail(ErrorCode::out_of_memory, name(), "OpenGL could not allocate ", bytes, " bytes to stage it in");
}

void GlBuffer::clear(const Description& description) const {
  if (gl().ARB_clear_buffer_object == 0) {
    GlObject::clear(description);
    return;
  }
  const Binding binding = bind(target(), id());
  // A driver may clear one element at a time, whatever its size, so most of the buffer is cleared in 16-byte elements.
  const auto bytes = static_cast<GLsizeiptr>(storage().extent.width);
  const GLsizeiptr rest = bytes % 16;
  gl().ClearBufferSubData(target(), GL_RGBA32UI, 0, bytes - rest, GL_RGBA_INTEGER, GL_UNSIGNED_INT, nullptr);
  gl().ClearBufferSubData(target(), GL_R8UI, bytes - rest, rest, GL_RED_INTEGER, GL_UNSIGNED_BYTE, nullptr);
}

void GlBuffer::copy(const Description& /*description*/, const detail::Piece& piece, Linear linear,
                    detail::Toward toward) const {
  const bool to_object = toward == detail::Toward::image;
  const auto inside = static_cast<GLintptr>(piece.box.offset.x);
  const auto outside = static_cast<GLintptr>(piece.offset);
  const auto bytes = static_cast<GLsizeiptr>(piece.bytes);
  const Binding own = bind(target(), id());
  if (linear.buffer == 0 && !to_object) {
    read_buffer(gl(), id(), piece.box.offset.x, {static_cast<std::byte*>(linear.pointer_to(piece)), piece.bytes});
    return;
  }
  // Imported and immutable storage takes data only from another buffer.
  const OwnedName loaded = linear.buffer == 0 ? OwnedName(gl(), gl().GenBuffers, gl().DeleteBuffers) : OwnedName();
  const Binding other = bind(GL_COPY_READ_BUFFER, linear.buffer == 0 ? GLuint{loaded} : linear.buffer);
  if (linear.buffer == 0) gl().BufferData(GL_COPY_READ_BUFFER, bytes, linear.pointer_to(piece), GL_STREAM_COPY);
  if (to_object) {
    gl().CopyBufferSubData(GL_COPY_READ_BUFFER, target(), linear.buffer == 0 ? 0 : outside, inside, bytes);
  } else {
    gl().CopyBufferSubData(target(), GL_COPY_READ_BUFFER, inside, outside, bytes);
  }
}

}  // namespace cugfx::gl
