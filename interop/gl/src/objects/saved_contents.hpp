#pragma once

#include "objects/buffer.hpp"

namespace cugfx::gl {

/// A copy, on the GPU, of an object's contents. OpenGL discards the old storage as it allocates the new, so a resize
/// that fails needs this to put the contents back.
class SavedContents {
 public:
  SavedContents(const Api& gl, const GlObject& object, const detail::Description& description)
      : object_(object), description_(description), buffer_(gl, description.name) {
    if (description.extent.empty()) return;
    const detail::Description bytes = detail::describe_bytes(description.name, description.size_bytes());
    buffer_.allocate(bytes, 0);
    buffer_.require_storage(bytes);
    copy(detail::Toward::linear);
  }

  /// The object must again have storage that matches the description.
  void restore() const {
    if (!description_.extent.empty()) copy(detail::Toward::image);
  }

 private:
  void copy(detail::Toward toward) const {
    for (const detail::Piece& piece : cut_into_pieces(description_))
      object_.copy(description_, piece, {buffer_.id()}, toward);
  }

  const GlObject& object_;
  const detail::Description& description_;
  GlBuffer buffer_;
};

}  // namespace cugfx::gl
