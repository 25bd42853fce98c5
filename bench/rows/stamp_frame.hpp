#pragma once

// The frame that the hand-over rows time. A kernel writes the frame's number into every texel of a 1080p image;
// graphics blits the last corner, and logs a patch of 64 texels.

#include <cstdint>
#include <span>

#include <cugfx/context.hpp>

#include "row.hpp"

namespace cugfx::bench {

inline constexpr int stamp_width = 1920;
inline constexpr int stamp_height = 1080;
inline constexpr int corner_side = 256;
inline constexpr std::size_t warm_up_frames = 40;
inline constexpr std::size_t stamp_frames = warm_up_frames + 300;
inline constexpr std::size_t most_frames_in_flight = 3;

/// The patch is normally the end of the corner, which is written last. In a survey it is a grid from all over the
/// image, which graphics blits to the rows below the corner. Surveys are few, because that blit takes OpenGL 12
/// microseconds.
inline constexpr int patch_side = 8;
inline constexpr std::size_t patch_texels = std::size_t{patch_side} * patch_side;
inline constexpr int patch_left = corner_side - patch_side;
/// The spacing is odd, so that a nearest filter has no tie to break.
inline constexpr int2 survey_spacing{239, 135};

constexpr bool is_survey(std::size_t frame) { return frame % 16 == 15; }
constexpr int patch_top(std::size_t frame) { return is_survey(frame) ? corner_side : corner_side - patch_side; }

/// Gives the place in the image of a texel that is logged. The rows of a survey follow those of the usual patch.
__host__ __device__ inline int2 logged_texel(int column, int row) {
  if (row < patch_side) return {stamp_width - patch_side + column, stamp_height - patch_side + row};
  return {(column * survey_spacing.x) + (survey_spacing.x / 2),
          ((row - patch_side) * survey_spacing.y) + (survey_spacing.y / 2)};
}

/// The hand-written kernel, with the fastest stores and block shape.
void launch_stamp(cudaSurfaceObject_t surface, std::uint32_t stamp, cudaStream_t stream);
void launch_stamp(std::uint32_t* rows, std::uint32_t stamp, cudaStream_t stream);

/// The ways in which an application has cugfx stamp images.
enum class Interface : std::uint8_t { run, map };

class Stamper {
 public:
  /// The images must outlive it. It throws unless they have the route, and run on the context's executor.
  Stamper(Context& context, std::vector<const Image*> images, Interface interface, Route route);

  void stamp(std::uint32_t stamp);

 private:
  Context& context_;
  std::vector<const Image*> images_;
  std::vector<MapEntry> entries_;
  Interface interface_;
  Graph graph_;
  Param<float4> color_;
};

class StampContest : public Contest {
 protected:
  /// Queues one frame: the stamp, then graphics' part, which logs into slot `frame`.
  using Frame = std::function<void(std::size_t frame, std::uint32_t stamp)>;

  Trial time_frames(const Frame& frame);

  virtual void finish_frames() = 0;
  /// Gives all the logged texels of one frame after another.
  virtual std::vector<std::uint32_t> read_log() = 0;

 private:
  /// No two frames of a contest have the same stamp.
  std::uint32_t next_stamp_ = 0xff000001;
};

}  // namespace cugfx::bench
