#include "objects/texture_views.hpp"

#include "objects/texture.hpp"

namespace cugfx::gl {

using detail::Piece;
using detail::Resource;
using detail::Toward;

namespace {

GlTexture* texture_of(const Resource& resource) { return dynamic_cast<GlTexture*>(&storage_of(resource).object()); }

/// A shared texture, with the numbers that its first level and slice have in its storage.
struct Placed {
  Placed(const Resource& resource, const GlTexture& object)
      : description(resource.description()),
        texture(object),
        first_level(object.view_origin().level),
        first_slice(object.view_origin().slice) {}

  /// Gives the first row of a level and slice of the storage, or none if this texture does not include that slice.
  [[nodiscard]] std::optional<Piece> row_at(int level, int slice) const {
    const Extent size = description.level_extent(level - first_level);
    if (std::cmp_greater_equal(slice - first_slice, size.depth)) return std::nullopt;
    const ImageShape shape = description.shape(level - first_level);
    const int rows = std::min(format_info(shape.format).block_side(), shape.height);
    return Piece{
        level - first_level, {{0, 0, slice - first_slice}, {size.width, rows}}, 0, detail::packed_bytes(shape).width};
  }

  [[nodiscard]] std::vector<std::byte> read(const Piece& row) const {
    std::vector<std::byte> bytes(row.bytes);
    texture.copy(description, row, {.client = bytes.data()}, Toward::linear);
    return bytes;
  }

  void write(const Piece& row, std::vector<std::byte> bytes) const {
    texture.copy(description, row, {.client = bytes.data()}, Toward::image);
  }

  const detail::Description& description;
  const GlTexture& texture;
  int first_level;
  int first_slice;
};

bool overlap(const Api& gl, const Placed& one, const Placed& other) {
  const int level = std::max(one.first_level, other.first_level);
  const int slice = std::max(one.first_slice, other.first_slice);
  const std::optional<Piece> row = one.row_at(level, slice);
  const std::optional<Piece> other_row = other.row_at(level, slice);
  if ((level == 0 && slice == 0) || !row || !other_row || row->bytes != other_row->bytes) return false;
  if (gl.IsTexture(other.texture.id()) == GL_FALSE) return false;
  if (gl.ARB_get_texture_sub_image == 0) return true;
  const std::vector<std::byte> saved = one.read(*row);
  const auto seen_after = [&](std::byte value) {
    one.write(*row, std::vector(row->bytes, value));
    return other.read(*other_row);
  };
  const bool follows = seen_after(std::byte{0}) != seen_after(std::byte{0x3c});
  one.write(*row, saved);
  return follows;
}

}  // namespace

void join_views(const Api& gl, std::span<const std::shared_ptr<detail::Resource>> shared, const Resource& texture) {
  GlTexture& added = *texture_of(texture);
  const Placed placed(texture, added);
  for (const auto& resource : shared) {
    GlTexture* known = texture_of(*resource);
    if (known == nullptr || known->id() == added.id()) continue;
    if (!overlap(gl, placed, {*resource, *known})) continue;
    // The new texture may overlap several views that do not overlap each other, and all of them then get one identity.
    const detail::ContentsId joined = added.contents();
    added.set_contents(known->contents());
    for (const auto& earlier : shared) {
      if (storage_of(*earlier).object().contents().same_as(joined))
        storage_of(*earlier).object().set_contents(known->contents());
    }
  }
}

}  // namespace cugfx::gl
