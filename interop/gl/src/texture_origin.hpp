#pragma once

#include "gl_session.hpp"

namespace cugfx::gl {

/// Links one texture to CUDA, and again whenever it has new storage.
class TextureOrigin final : public detail::SharedOrigin {
 public:
  TextureOrigin(GlSession& session, const std::shared_ptr<GlTexture>& texture, const detail::Description& description,
                std::optional<Route> requested);
  ~TextureOrigin() override { keeper_->dropped = true; }

  [[nodiscard]] GLuint id() const { return id_; }

  std::shared_ptr<detail::Allocation> allocate(const detail::Description& description, OptionalStream stream) override;
  void enter(std::string_view name) override { enter_session(*this, name); }
  void refresh(detail::Resource& image) override;
  void resize_image(detail::Resource& image, Extent extent) override;

 private:
  [[nodiscard]] std::shared_ptr<GlTexture> texture(std::string_view name) const;
  std::unique_ptr<detail::Link> try_to_register(GlSession& session, const detail::Description& description);

  static void relink(detail::Resource& image, Extent extent);

  GLuint id_;
  std::optional<Route> requested_;
  /// Holds the texture in the session, which deletes it on the GL thread, whichever thread drops this.
  std::shared_ptr<detail::Allocation> keeper_;
  std::weak_ptr<GlTexture> texture_;
};

}  // namespace cugfx::gl
