#include <cugfx/testing/gl_device.hpp>

#include "performer.hpp"
#include "plugin_handles.hpp"

namespace cugfx::bench {

namespace {

class PluginPerformer final : public Performer {
 public:
  explicit PluginPerformer(const vk::ContextDesc& device) : context_(handles_.make_context(device)) {}
  explicit PluginPerformer(Route gl_route)
      : context_(handles_.make<cugfx_context>(cugfx_gl_context_create, testing::GlDevice::get_proc_address, nullptr)) {
    if (gl_route == Route::registered) sharing_.route = CUGFX_ROUTE_REGISTERED;
  }

  Operation create(const ImageDesc& desc) override {
    return finished([this, desc] { make_images({desc}); });
  }

  Operation resize(const ImageDesc& desc) override {
    return finished([images = make_images({desc}), extent = desc.extent]() mutable {
      must(cugfx_resize(images.all.front(), extent.width ^= 1U, extent.height, 1));
    });
  }

  Operation map(const Workload& work) override {
    return finished([this, images = make_images(work)] {
      PluginHandles().make<cugfx_mapping>(cugfx_map, context_, images.all.data(), images.all.size(), nullptr);
    });
  }

  Operation frame(const Workload& work) override {
    const Images images = make_images(work);
    return finished([this, images, graph = record(*images.owner, images, work)] { run(graph); });
  }

  Operation first_frame(const Workload& work) override {
    return finished([this, work, images = make_images(work)] {
      PluginHandles owner;
      run(record(owner, images, work));
    });
  }

 private:
  struct Images {
    std::shared_ptr<PluginHandles> owner = std::make_shared<PluginHandles>();
    std::vector<cugfx_resource*> all;
  };

  Operation finished(Operation operation) {
    return [this, operation = std::move(operation)] {
      operation();
      must(cugfx_wait(context_));
    };
  }

  Images make_images(const Workload& work) {
    const std::string format(to_string(work.image.format));
    const cugfx_image_desc desc{.struct_size = sizeof desc,
                                .width = static_cast<std::uint32_t>(work.image.extent.width),
                                .height = static_cast<std::uint32_t>(work.image.extent.height),
                                .format = format.c_str()};
    Images images;
    for (int each = 0; each < work.images; ++each)
      images.all.push_back(images.owner->make<cugfx_resource>(cugfx_image_create, context_, &desc, &sharing_));
    return images;
  }

  cugfx_graph* record(PluginHandles& owner, const Images& images, const Workload& work) const {
    auto* graph = owner.make<cugfx_graph>(cugfx_graph_create, "frame");
    for (cugfx_resource* image : images.all) {
      for (int pass = 0; pass < work.passes; ++pass) must(cugfx_graph_add_fill(graph, image, param_));
    }
    return graph;
  }

  void run(cugfx_graph* graph) {
    color_.x = 1 - color_.x;
    must(cugfx_param_set(param_, &color_, sizeof color_));
    must(cugfx_run(context_, graph, nullptr));
  }

  PluginHandles handles_;
  cugfx_context* context_;
  cugfx_sharing sharing_{.struct_size = sizeof(cugfx_sharing), .route = CUGFX_ROUTE_EXTERNAL};
  float4 color_{0, 0, 0, 1};
  cugfx_param* param_ = handles_.make<cugfx_param>(cugfx_param_create, &color_, sizeof color_);
};

}  // namespace

std::unique_ptr<Performer> through_plugin(const vk::ContextDesc& device) {
  return std::make_unique<PluginPerformer>(device);
}

std::unique_ptr<Performer> through_plugin(Route gl_route) { return std::make_unique<PluginPerformer>(gl_route); }

}  // namespace cugfx::bench
