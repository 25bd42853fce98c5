#pragma once

#include <cugfx/mapping.hpp>

#include "session.hpp"

namespace cugfx::detail {

/// The resources that one mapping holds. The session keeps ended ones, so that mapping allocates nothing.
class MappingState {
 public:
  void begin(std::shared_ptr<Session> session, std::span<const MapEntry> entries, cudaStream_t stream);
  /// Gives everything back. The resources count as unmapped even if it throws.
  static void end(std::unique_ptr<MappingState> state);

  [[nodiscard]] const std::shared_ptr<Session>& session() const { return session_; }
  [[nodiscard]] std::optional<Access> access_to(const Resource& resource) const;

 private:
  struct Held {
    std::shared_ptr<Resource> resource;
    Access access;
  };

  void hold(const MapEntry& entry);
  void let_go();

  std::shared_ptr<Session> session_;
  cudaStream_t stream_ = nullptr;
  std::vector<Held> held_;
  std::vector<Loan> loans_;
};

}  // namespace cugfx::detail
