#pragma once

#include "objects/object.hpp"

namespace cugfx::gl {

/// Refuses the formats and shapes that CUDA is known not to register.
detail::Verdict can_register(const detail::Description& description);

/// The router of the registered route. It maps all the objects of a hand-over in one call, and unmaps them in another.
class RegisteredRouter final : public detail::Router {
 public:
  /// Registers the object with CUDA. The result is an error if CUDA declines, or if it sees an image differently from
  /// the description.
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
