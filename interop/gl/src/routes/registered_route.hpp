#pragma once

#include "objects/object.hpp"

namespace cugfx::gl {

/// Refuses the formats and shapes that CUDA is known not to register.
detail::Verdict can_register(const detail::Description& description);

/// Maps and unmaps all of a frame's objects in one call each.
class RegisteredRouter final : public detail::Router {
 public:
  /// It refuses if CUDA will not register the object, or sees an image otherwise than described.
  detail::Result<std::unique_ptr<detail::SharedStorage>> share(const detail::Description& description,
                                                               const std::shared_ptr<GlObject>& object,
                                                               cudaStream_t stream);

  void acquire(std::span<const detail::Loan> loans, cudaStream_t stream) override;
  void release(std::span<const detail::Loan> loans, cudaStream_t stream) override;

 private:
  void list_batch(std::span<const detail::Loan> loans);

  std::vector<cudaGraphicsResource_t> batch_;
};

}  // namespace cugfx::gl
