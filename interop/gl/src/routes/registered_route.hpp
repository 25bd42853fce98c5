#pragma once

#include "objects/object.hpp"

namespace cugfx::gl {

/// What is known to keep CUDA from registering such an object, or empty.
std::string_view registration_obstacle(const detail::Description& description);

/// Maps and unmaps all of a frame's objects in one call each.
class RegisteredRouter final : public detail::Router {
 public:
  /// Throws a `cuda` error if CUDA refuses the object, or sees an image otherwise than described.
  std::unique_ptr<detail::SharedStorage> share(const detail::Description& description,
                                               const std::shared_ptr<GlObject>& object, cudaStream_t stream);

  void acquire(std::span<const detail::Loan> loans, cudaStream_t stream) override;
  void release(std::span<const detail::Loan> loans, cudaStream_t stream) override;

 private:
  void list_batch(std::span<const detail::Loan> loans);

  std::vector<cudaGraphicsResource_t> batch_;
};

}  // namespace cugfx::gl
