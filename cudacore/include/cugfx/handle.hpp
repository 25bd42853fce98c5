#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <cugfx/detail/versioned.hpp>
#include <cugfx/extent.hpp>

namespace cugfx {

namespace detail {

class MemorySource;
class Resource;

/// The address spaces in which a pass can run.
enum class Space : std::uint8_t { cuda, vulkan, host };

/// A mip level of an image, one of its slices in z, or both.
struct ImagePart {
  std::optional<int> level{};
  std::optional<int> slice{};
};

/// What a buffer or image parameter stands for at the moment.
struct Selection : Versioned {
  std::shared_ptr<Resource> resource;
  std::optional<Box> box;
  ImagePart part;
};

}  // namespace detail

/// Shares ownership of a resource: an identity whose memory may change.
class Handle {
 public:
  [[nodiscard]] const std::string& name() const;
  /// Changes whenever the resource's memory or size does.
  [[nodiscard]] std::uint64_t generation() const;
  /// False after default construction or a move.
  explicit operator bool() const { return resource_ != nullptr || selection_ != nullptr; }

  /// For cugfx's own layers. Throws on a null handle.
  [[nodiscard]] const std::shared_ptr<detail::Resource>& resource() const;
  /// Null unless this is a parameter, or a part of one.
  [[nodiscard]] const std::shared_ptr<detail::Selection>& selection() const { return selection_; }
  [[nodiscard]] detail::ImagePart part() const;

 protected:
  Handle() = default;
  explicit Handle(std::shared_ptr<detail::Resource> resource) : resource_(std::move(resource)) {}

  /// Makes this a parameter, if it is none yet, and points it at a resource.
  void select(std::shared_ptr<detail::Resource> resource, std::optional<Box> box = {}, detail::ImagePart part = {});
  /// The part is counted within what this stands for already.
  void narrow_to(detail::ImagePart part);

 private:
  std::shared_ptr<detail::Resource> resource_;
  std::shared_ptr<detail::Selection> selection_;
  detail::ImagePart part_;
};

}  // namespace cugfx
