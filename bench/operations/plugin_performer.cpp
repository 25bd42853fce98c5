#include <bit>

#include "performer.hpp"
#include "plugin_handles.hpp"
#include "raw_gl.hpp"
#include "raw_vulkan.hpp"

namespace cugfx::bench {

namespace {

class PluginPerformer final : public Performer {
 public:
  PluginPerformer(testing::VulkanDevice& device, Executor executor)
      : vulkan_(&device), executor_(executor), context_(handles_.make_context(device.context_desc(executor))) {}
  explicit PluginPerformer(Route gl_route)
      : context_(handles_.make<cugfx_context>(cugfx_gl_context_create, testing::GlDevice::get_proc_address, nullptr)) {
    if (gl_route == Route::registered) sharing_.route = CUGFX_ROUTE_REGISTERED;
  }

  void finish() override { must(cugfx_wait(context_)); }

  Operation create(const ImageDesc& desc) override {
    return [this, desc] { make_images({desc}); };
  }

  Operation create_buffer(const ImageDesc& desc) override {
    return [this, desc] {
      PluginHandles().make<cugfx_resource>(cugfx_buffer_create, context_, CUGFX_UINT8, bytes_of(desc), &sharing_);
    };
  }

  Operation import(const ImageDesc& desc) override {
    return [this, extent = words_of(desc)] { vulkan_ != nullptr ? import_image(extent) : register_texture(extent); };
  }

  Operation resize(const ImageDesc& desc) override {
    return [images = make_images({desc}), extent = desc.extent]() mutable {
      must(cugfx_resize(images.all.front(), extent.width ^= 1U, extent.height, 1));
    };
  }

  Operation map(const Workload& work) override {
    return [this, images = make_images(work)] {
      PluginHandles().make<cugfx_mapping>(cugfx_map, context_, images.all.data(), images.all.size(), stream_.native());
    };
  }

  Operation frame(const Workload& work) override {
    const Images images = make_images(work);
    return [this, images, graph = record(*images.owner, images, work)] { run(graph); };
  }

  Operation first_frame(const Workload& work) override {
    return [this, work, images = make_images(work)] {
      PluginHandles owner;
      run(record(owner, images, work));
    };
  }

 private:
  struct Images {
    std::shared_ptr<PluginHandles> owner = std::make_shared<PluginHandles>();
    std::vector<cugfx_resource*> all;
  };

  void import_image(Extent extent) const {
    const RawImage own(*vulkan_, extent);
    const vk::ImageImport& image = own.described();
    const cugfx_vulkan_object object{.struct_size = sizeof object,
                                     .layout = image.layout,
                                     .handle = std::bit_cast<std::uint64_t>(image.image),
                                     .create_info = &image.info,
                                     .memory = std::bit_cast<std::uint64_t>(image.memory.memory),
                                     .memory_size = image.memory.size,
                                     .dedicated = 1};
    PluginHandles().make<cugfx_resource>(cugfx_vulkan_register_image, context_, &object, &sharing_);
  }

  void register_texture(Extent extent) const {
    const OwnTexture own(extent);
    const cugfx_sharing registered{.struct_size = sizeof registered, .route = CUGFX_ROUTE_REGISTERED};
    PluginHandles().make<cugfx_resource>(cugfx_gl_register_texture, context_, own.texture, &registered);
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
    std::uint32_t used = 0;
    must(cugfx_run(context_, graph, &used));
    if (used != static_cast<std::uint32_t>(executor_)) throw std::runtime_error("the graph ran on another executor");
  }

  /// Null on OpenGL.
  testing::VulkanDevice* vulkan_ = nullptr;
  Executor executor_ = Executor::cuda_graph;
  Stream stream_{cudaStreamNonBlocking};
  PluginHandles handles_;
  cugfx_context* context_;
  cugfx_sharing sharing_{.struct_size = sizeof(cugfx_sharing), .route = CUGFX_ROUTE_EXTERNAL};
  float4 color_{0, 0, 0, 1};
  cugfx_param* param_ = handles_.make<cugfx_param>(cugfx_param_create, &color_, sizeof color_);
};

}  // namespace

std::unique_ptr<Performer> through_plugin(testing::VulkanDevice& device, Executor executor) {
  return std::make_unique<PluginPerformer>(device, executor);
}

std::unique_ptr<Performer> through_plugin(Route gl_route) { return std::make_unique<PluginPerformer>(gl_route); }

}  // namespace cugfx::bench
