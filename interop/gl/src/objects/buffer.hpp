#pragma once

#include "objects/object.hpp"

namespace cugfx::gl {

class GlBuffer final : public Importable {
 public:
  /// Borrows the application's buffer.
  GlBuffer(const Api& gl, GLuint id, std::string name) : Importable(gl, GL_COPY_WRITE_BUFFER, id, std::move(name)) {}
  /// Makes a buffer that has no storage yet.
  GlBuffer(const Api& gl, std::string name);

  [[nodiscard]] GlStorage storage() const override;
  void require_resizable(const detail::Description& /*description*/) const override {}
  void allocate(const detail::Description& description, GLenum internal_format) const override;
  void clear(const detail::Description& description) const override;
  void copy(const detail::Description& description, const detail::Piece& piece, Linear linear,
            detail::Toward toward) const override;

  [[nodiscard]] detail::Verdict can_register() const override;
  void finish_copies() const override;
  void note_outside_use() const override;

  /// Gives it storage in host memory that stays mapped. It needs `GL_ARB_buffer_storage`.
  [[nodiscard]] std::byte* allocate_mapped(std::size_t bytes) const;

 private:
  void use_memory(const detail::Description& description, GLuint memory, std::uint64_t offset) override;
  [[nodiscard]] Binding bind(GLenum target, GLuint buffer) const;
  /// The buffer must be bound already.
  [[nodiscard]] GLint parameter(GLenum name) const;

  /// `note_outside_use` copies one byte to this buffer and back.
  OwnedName spare_;
};

}  // namespace cugfx::gl
