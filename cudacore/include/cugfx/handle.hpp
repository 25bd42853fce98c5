#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace cugfx {

namespace detail {

class Origin;
class Resource;

/// The address spaces in which a pass can run.
enum class Space : std::uint8_t { cuda, vulkan, host };

}  // namespace detail

/// Shares ownership of a resource: an identity whose memory may change.
class Handle {
 public:
  [[nodiscard]] const std::string& name() const;
  /// Changes whenever the resource's memory or size does.
  [[nodiscard]] std::uint64_t generation() const;
  /// False after default construction or a move.
  explicit operator bool() const { return resource_ != nullptr; }

  /// For cugfx's own layers. Throws on a null handle.
  [[nodiscard]] const std::shared_ptr<detail::Resource>& resource() const;

 protected:
  Handle() = default;
  explicit Handle(std::shared_ptr<detail::Resource> resource) : resource_(std::move(resource)) {}

 private:
  std::shared_ptr<detail::Resource> resource_;
};

}  // namespace cugfx
