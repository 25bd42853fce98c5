#include "objects/object.hpp"

#include <algorithm>

#include <cugfx/internal/fail.hpp>

namespace cugfx::gl {

using detail::Description;
using detail::fail;
using detail::Piece;

GlObject::GlObject(const Api& gl, GLenum target, GLuint borrowed, std::string name)
    : gl_(gl), target_(target), id_(borrowed), name_(std::move(name)) {
  using Kind = detail::ContentsId::Kind;
  const Kind of_image = target == GL_RENDERBUFFER ? Kind::renderbuffer : Kind::image;
  set_contents({target == GL_COPY_WRITE_BUFFER ? Kind::buffer : of_image, id_});
}

bool GlObject::stands_for(const GraphicsObject& other) const {
  const auto& that = static_cast<const GlObject&>(other);
  return target_ == that.target_ && (id_ == that.id_ || contents().kind == detail::ContentsId::Kind::file);
}

void GlObject::require_object(GLboolean exists, std::string_view kind) const {
  if (exists == GL_FALSE)
    fail(ErrorCode::invalid_argument, name_, "the current context has no such ", kind,
         "; was it deleted, or never bound?");
}

void GlObject::require_storage(const Description& description) const {
  const GlStorage now = storage();
  const bool as_asked =
      description.format ? now.extent == description.extent : now.extent.width >= description.size_bytes();
  if (as_asked || description.capacity.empty()) return;
  gl_.GetError();
  fail(ErrorCode::out_of_memory, name_, "OpenGL could not give it storage for ", description.capacity);
}

void GlObject::clear(const Description& description) const {
  constexpr std::size_t at_once = std::size_t{4} << 20U;
  const Description whole = description.resized(description.capacity);
  std::vector<Piece> pieces = cut_into_pieces(whole, at_once);
  if (pieces.empty()) return;
  std::vector<std::byte> zeros(std::ranges::max(pieces, {}, &Piece::bytes).bytes);
  for (Piece& piece : pieces) {
    piece.offset = 0;
    copy(whole, piece, {.client = zeros.data()}, detail::Toward::image);
  }
}

void import_descriptor(const Api& gl, int fd, std::string_view name, const std::function<void(int)>& import) {
  detail::OsHandle handle = detail::OsHandle::duplicate(fd, name);
  // Only `glGetError` tells whether OpenGL took the descriptor, so any earlier error is cleared first.
  gl.GetError();
  import(handle.get());
  if (gl.GetError() != GL_NO_ERROR)
    fail(ErrorCode::opengl, name, "OpenGL cannot import it; was it exported on this GPU, as described?");
  handle.release();
}

void Importable::import(const Description& description, const ExternalMemory& place) {
  const Api& api = gl();
  if (api.EXT_memory_object_fd == 0)
    fail(ErrorCode::opengl, name(), "it cannot be imported, as OpenGL lacks GL_EXT_memory_object_fd");
  memory_ = {api, api.CreateMemoryObjectsEXT, api.DeleteMemoryObjectsEXT};
  const GLint dedicated = place.dedicated ? GL_TRUE : GL_FALSE;
  api.MemoryObjectParameterivEXT(memory_, GL_DEDICATED_MEMORY_OBJECT_EXT, &dedicated);
  import_descriptor(api, place.fd, name(),
                    [&](int fd) { api.ImportMemoryFdEXT(memory_, place.size, GL_HANDLE_TYPE_OPAQUE_FD_EXT, fd); });
  use_memory(description, memory_, place.offset);
  require_storage(description);
}

}  // namespace cugfx::gl
