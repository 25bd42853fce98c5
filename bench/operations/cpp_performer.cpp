#include "performer.hpp"
#include "raw_gl.hpp"
#include "raw_vulkan.hpp"

namespace cugfx::bench {

namespace {

template <class Gfx>
class CppPerformer final : public Performer {
 public:
  using Import = std::function<void(Gfx&, Extent)>;

  CppPerformer(Gfx gfx, Route route, Import import)
      : gfx_(std::move(gfx)), sharing_{.route = route}, import_(std::move(import)) {}

  void finish() override { gfx_.wait(); }

  Operation create(const ImageDesc& desc) override {
    return [this, desc] { std::ignore = gfx_.create_image(desc, sharing_); };
  }

  Operation create_buffer(const ImageDesc& desc) override {
    return [this, desc] { std::ignore = gfx_.template create_buffer<std::uint8_t>({bytes_of(desc)}, sharing_); };
  }

  Operation import(const ImageDesc& desc) override {
    return [this, desc] { import_(gfx_, words_of(desc)); };
  }

  Operation resize(const ImageDesc& desc) override {
    return [images = make_images({desc})] {
      Image& image = images->front();
      image.resize({image.extent().width ^ 1U, image.extent().height});
    };
  }

  Operation map(const Workload& work) override {
    const Images images = make_images(work);
    return [this, entries = std::vector<MapEntry>(images->begin(), images->end())] {
      gfx_.map(entries, gfx_.stream()).unmap();
    };
  }

  Operation frame(const Workload& work) override {
    return [this, graph = std::make_shared<Graph>(record(make_images(work), work))] { run(*graph); };
  }

  Operation first_frame(const Workload& work) override {
    return [this, work, images = make_images(work)] { run(record(images, work)); };
  }

 private:
  using Images = std::shared_ptr<std::vector<Image>>;

  Images make_images(const Workload& work) {
    auto images = std::make_shared<std::vector<Image>>();
    for (int each = 0; each < work.images; ++each) images->push_back(gfx_.create_image(work.image, sharing_));
    return images;
  }

  [[nodiscard]] Graph record(const Images& images, const Workload& work) const {
    Graph graph;
    for (const Image& image : *images) {
      for (int pass = 0; pass < work.passes; ++pass) graph.fill(image, color_);
    }
    return graph;
  }

  void run(const Graph& graph) {
    color_.set({1 - color_.get().x, 0, 0, 1});
    if (const RunInfo info = gfx_.run(graph); info.executor != gfx_.executor())
      throw std::runtime_error(std::string(info.reason));
  }

  Gfx gfx_;
  Sharing sharing_;
  Import import_;
  Param<float4> color_;
};

}  // namespace

std::unique_ptr<Performer> in_cpp(testing::VulkanDevice& device, Executor executor) {
  const auto import = [&device](vk::Context& gfx, Extent extent) {
    const RawImage own(device, extent);
    std::ignore = gfx.import_image(own.described(), {.zero_copy = true});
  };
  return std::make_unique<CppPerformer<vk::Context>>(vk::Context(device.context_desc(executor)), Route::external,
                                                     import);
}

std::unique_ptr<Performer> in_cpp(Route gl_route) {
  const auto import = [](gl::Context& gfx, Extent extent) {
    const OwnTexture own(extent);
    std::ignore = gfx.register_texture(own.texture, {.zero_copy = true});
  };
  return std::make_unique<CppPerformer<gl::Context>>(gl::Context(testing::GlDevice::get_proc_address), gl_route,
                                                     import);
}

}  // namespace cugfx::bench
