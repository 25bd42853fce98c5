#pragma once

#include <cugfx/internal/description.hpp>
#include <cugfx/internal/route.hpp>

namespace cugfx::detail {

// How a resource's contents lie in the linear memory that the staged route copies through.

/// Whole rows of one slice, or whole slices, of one level, tightly packed. Or a run of a buffer's bytes.
struct Piece {
  int level = 0;
  /// In texels. For a buffer, in bytes.
  Box box{};
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

/// OpenGL counts a transfer's bytes in an int.
inline constexpr std::size_t largest_piece = std::size_t{1} << 30U;

/// Covers a resource in order, with pieces of about `most_bytes` or less. Those of one level leave no gap.
std::vector<Piece> cut_into_pieces(const Description& description, std::size_t most_bytes = largest_piece);
std::vector<Piece> slices_of(const Piece& piece);

/// The graphics side of the staged route: linear memory that graphics copies an object's contents to and from.
class Stage {
 public:
  Stage() = default;
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  virtual ~Stage() = default;

  /// Submits a copy, after the graphics work so far.
  virtual void copy(std::span<const Piece> pieces, Toward toward) = 0;
};

/// A stage that the host reaches.
class HostStage : public Stage {
 public:
  /// The bytes that it must have.
  static std::size_t size_for(const Description& description);

  /// Aligned to 16 bytes at least.
  virtual std::byte* memory() = 0;
  /// A number for the copies submitted so far. `wait` returns when those are done, and at once for 0.
  virtual std::uint64_t ticket() = 0;
  virtual void wait(std::uint64_t ticket) = 0;
};

/// `carrier` shows CUDA the stage, which is a buffer on the same GPU.
std::unique_ptr<SharedStorage> stage_on_gpu(const Description& description, Device device,
                                            std::shared_ptr<GraphicsObject> object, std::unique_ptr<Stage> stage,
                                            std::unique_ptr<SharedStorage> carrier);

/// With no device, the twin is in host memory too.
std::unique_ptr<SharedStorage> stage_through_host(const Description& description, std::optional<Device> device,
                                                  std::shared_ptr<GraphicsObject> object,
                                                  std::unique_ptr<HostStage> stage);

}  // namespace cugfx::detail
