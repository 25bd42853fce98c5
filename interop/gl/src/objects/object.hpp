#pragma once

#include <bit>
#include <functional>

#include <cugfx/internal/external_storage.hpp>
#include <cugfx/internal/route.hpp>
#include <cugfx/internal/staged_route.hpp>

#include "objects/format.hpp"

namespace cugfx::gl {

/// An object's storage, as OpenGL has it now. A buffer's extent counts bytes.
struct GlStorage {
  Extent extent{};
  GLenum internal_format = 0;
  int layers = 0;
  int levels = 1;
  /// Whether the host may keep this buffer mapped while OpenGL uses it.
  bool persistent = false;

  friend bool operator==(const GlStorage&, const GlStorage&) = default;
};

/// Where pieces are copied to and from: a buffer object or, if that is 0, client memory.
struct Linear {
  GLuint buffer = 0;
  std::byte* client = nullptr;

  /// Gives the piece's place as OpenGL takes it, which is as a pointer even for an offset in a buffer.
  [[nodiscard]] void* pointer_to(const detail::Piece& piece) const {
    return std::bit_cast<void*>(std::bit_cast<std::size_t>(client) + piece.offset);
  }
};

/// A texture, renderbuffer or buffer. Every call restores the state that it changes, and leaves no GL error of its own.
class GlObject : public detail::GraphicsObject {
 public:
  [[nodiscard]] GLuint id() const { return id_; }
  [[nodiscard]] GLenum target() const { return target_; }
  [[nodiscard]] const std::string& name() const { return name_; }

  /// Throws if the object has been deleted.
  [[nodiscard]] virtual GlStorage storage() const = 0;
  /// Throws unless `allocate` can give it this description.
  virtual void require_resizable(const detail::Description& description) const = 0;
  /// Gives it new storage, with undefined contents.
  virtual void allocate(const detail::Description& description, GLenum internal_format) const = 0;
  virtual void copy(const detail::Description& description, const detail::Piece& piece, Linear linear,
                    detail::Toward toward) const = 0;
  /// Whether CUDA can register it, as far as that depends on anything but its format and shape.
  [[nodiscard]] virtual detail::Verdict can_register() const { return {}; }

  /// It is called after copies into the object, and waits for them if the host can see the storage directly.
  virtual void finish_copies() const {}
  [[nodiscard]] bool stands_for(const GraphicsObject& other) const final;

  /// Throws `out_of_memory` unless it has the storage that it was just given.
  void require_storage(const detail::Description& description) const;
  /// Fills the object with zeros. It uploads them, unless the kind of object has a faster way.
  virtual void clear(const detail::Description& description) const;

 protected:
  GlObject(const Api& gl, GLenum target, GLuint borrowed, std::string name);
  GlObject(const Api& gl, GLenum target, OwnedName owned, std::string name)
      : GlObject(gl, target, GLuint{owned}, std::move(name)) {
    owned_ = std::move(owned);
  }

  [[nodiscard]] const Api& gl() const { return gl_; }
  /// Reports that the context has no such object if `exists`, the result of `glIsTexture` or the like, is false.
  void require_object(GLboolean exists, std::string_view kind) const;

 private:
  const Api& gl_;
  GLenum target_;
  GLuint id_;
  std::string name_;
  OwnedName owned_;
};

/// Calls `import` with a duplicate of the descriptor, and throws if OpenGL does not take it.
void import_descriptor(const Api& gl, int fd, std::string_view name, const std::function<void(int)>& import);

/// A texture or buffer. If cugfx made it, its storage may be imported instead of allocated.
class Importable : public GlObject {
 public:
  /// Throws if OpenGL refuses the memory.
  void import(const detail::Description& description, const ExternalMemory& place);
  /// NVIDIA's driver does not learn from a semaphore that imported storage is in use. It lets an upload overtake CUDA's
  /// reads, and answers a read-back from a host copy that CUDA's writes have outdated. This tells it, by having OpenGL
  /// rewrite a little of the storage with the values that are there already.
  virtual void note_outside_use() const = 0;

 protected:
  using GlObject::GlObject;

 private:
  virtual void use_memory(const detail::Description& description, GLuint memory, std::uint64_t offset) = 0;

  OwnedName memory_;
};

}  // namespace cugfx::gl
