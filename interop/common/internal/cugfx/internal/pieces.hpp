#pragma once

// How a resource's contents lie in the linear memory that the staged route copies through.

#include <cugfx/internal/description.hpp>

namespace cugfx::detail {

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

}  // namespace cugfx::detail
