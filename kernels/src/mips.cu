#include "resample.hpp"

namespace cugfx::kernels {

void generate_mips(Commands& commands, const Image& image) {
  const ImageDesc desc = image.desc();
  if (image.part().level || (image.part().slice && desc.kind == ArrayKind::volume))
    detail::fail(ErrorCode::invalid_argument, image.name(), "mips are made for a whole image, or for a layer or face");
  for (int level = 1; level < desc.levels; ++level) {
    const ImagePair pair{detail::RawSlice(image.level(level)), image.level(level - 1).const_surface(), Stretch::any};
    resample(commands, pair, Profile::box).name(detail::text("mip ", level));
  }
}

}  // namespace cugfx::kernels
