#include "round_trip.hpp"

namespace cugfx::info {

namespace {

struct Invert {
  __host__ __device__ void operator()(int x, int y, SurfaceView image) const {
    image.store_texel(x, y, {~image.load_texel(x, y).x});
  }
};

}  // namespace

std::string round_trip(Context& gfx, const Image& image, const Transfers& graphics) {
  std::vector<std::byte> texels(image.extent().count() * 4);
  for (std::size_t i = 0; i < texels.size(); ++i) texels[i] = static_cast<std::byte>(i % 251);
  graphics.upload(texels);
  Graph graph("round trip");
  graph.for_each(image, Invert{}, image);
  const RunInfo info = gfx.run(graph);
  for (std::byte& channel : texels) channel = ~channel;
  if (graphics.read_back().bytes != texels) throw std::runtime_error("the pixels came back wrong");
  return std::string(info.reason);
}

}  // namespace cugfx::info
