#pragma once

#include "route.hpp"

namespace cugfx::detail {

/// The graphics side of the staged route: moves an object's contents, tightly packed, through host memory.
class Stage {
 public:
  Stage() = default;
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  virtual ~Stage() = default;

  /// The contents after the graphics work submitted so far.
  virtual const std::byte* read() = 0;
  /// Memory to fill before `end_write` sends it to the object.
  virtual std::byte* begin_write() = 0;
  virtual void end_write() = 0;
};

std::unique_ptr<Link> make_staged_link(const Description& description, std::optional<Device> device,
                                       std::shared_ptr<GraphicsObject> object, std::unique_ptr<Stage> stage);

}  // namespace cugfx::detail
