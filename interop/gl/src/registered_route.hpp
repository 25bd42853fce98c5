#pragma once

#include "gl_texture.hpp"

namespace cugfx::gl {

/// Maps and unmaps all of a frame's textures in one call each.
class RegisteredRouter final : public detail::Router {
 public:
  /// Throws if CUDA refuses the texture.
  std::unique_ptr<detail::Link> link(const detail::Description& description, const std::shared_ptr<GlTexture>& texture);

  void acquire(std::span<const detail::Loan> loans, cudaStream_t stream) override;
  void release(std::span<const detail::Loan> loans, cudaStream_t stream) override;

 private:
  void list_batch(std::span<const detail::Loan> loans);

  std::vector<cudaGraphicsResource_t> batch_;
};

}  // namespace cugfx::gl
