#include <cugfx/testing/gl_device.hpp>

#include "performer.hpp"

namespace cugfx::bench {

namespace {

template <class Gfx>
class CppPerformer final : public Performer {
 public:
  CppPerformer(Gfx gfx, Route route) : gfx_(std::move(gfx)), sharing_{.route = route} {}

  Operation create(const ImageDesc& desc) override {
    return finished([this, desc] { std::ignore = gfx_.create_image(desc, sharing_); });
  }

  Operation resize(const ImageDesc& desc) override {
    return finished([images = make_images({desc})] {
      Image& image = images->front();
      image.resize({image.extent().width ^ 1U, image.extent().height});
    });
  }

  Operation map(const Workload& work) override {
    const Images images = make_images(work);
    return finished([this, entries = std::vector<MapEntry>(images->begin(), images->end())] {
      gfx_.map(entries, gfx_.stream()).unmap();
    });
  }

  Operation frame(const Workload& work) override {
    return finished([this, graph = std::make_shared<Graph>(record(make_images(work), work))] { run(*graph); });
  }

  Operation first_frame(const Workload& work) override {
    return finished([this, work, images = make_images(work)] { run(record(images, work)); });
  }

 private:
  using Images = std::shared_ptr<std::vector<Image>>;

  Operation finished(Operation operation) {
    return [this, operation = std::move(operation)] {
      operation();
      gfx_.wait();
    };
  }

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
    if (const RunInfo info = gfx_.run(graph); !info.reason.empty()) throw std::runtime_error(std::string(info.reason));
  }

  Gfx gfx_;
  Sharing sharing_;
  Param<float4> color_;
};

}  // namespace

std::unique_ptr<Performer> in_cpp(const vk::ContextDesc& device) {
  return std::make_unique<CppPerformer<vk::Context>>(vk::Context(device), Route::external);
}

std::unique_ptr<Performer> in_cpp(Route gl_route) {
  return std::make_unique<CppPerformer<gl::Context>>(gl::Context(testing::GlDevice::get_proc_address), gl_route);
}

}  // namespace cugfx::bench
