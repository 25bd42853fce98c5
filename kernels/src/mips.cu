#include <cugfx/internal/resource.hpp>

#include "draft.hpp"
#include "resample.hpp"

namespace cugfx::kernels {

namespace {

/// A handle to one level. Unlike `Image::level` it accepts any index, and a level that the image lacks has no texels.
struct Level : Handle {
  Level(const Image& image, int index) : Handle(image) { narrow_to({.level = index}); }
};

}  // namespace

void generate_mips(Commands& commands, const Image& image) {
  const ImageDesc desc = image.desc();
  if (image.part().level || (image.part().slice && desc.kind == ArrayKind::volume))
    detail::fail(ErrorCode::invalid_argument, image.name(), "mips are made for a whole image, or for a layer or face");
  // A parameter may come to stand for a longer chain, and the application may add levels to its own texture.
  const bool may_grow = image.selection() || image.resource()->source().may_gain_levels();
  for (int level = 1; level < (may_grow ? all_levels : desc.levels); ++level) {
    const ImagePair pair{detail::RawSlice(Level(image, level)), {Level(image, level - 1), false}, Stretch::any};
    add_as(commands, detail::text("mip ", level), resample(pair, Profile::box));
  }
}

}  // namespace cugfx::kernels
