#include "plugin_stamper.hpp"

#include <plugin_stamp.ptx.h>

#include <bit>

#include "stamp_frame.hpp"

namespace cugfx::bench {

namespace {

void must(cugfx_status status) {
  if (status != CUGFX_OK) throw std::runtime_error(cugfx_last_error());
}

}  // namespace

template <class Opaque, class Create, class... Arguments>
Opaque* PluginStamper::make(Create create, Arguments... arguments) {
  Opaque* handle = nullptr;
  must(create(arguments..., &handle));
  handles_.emplace_back(handle, cugfx_destroy);
  return handle;
}

PluginStamper::PluginStamper(const vk::ContextDesc& device) : executor_(static_cast<std::uint32_t>(device.executor)) {
  const cugfx_vulkan_desc vulkan{sizeof vulkan,          device.queue_family, device.instance,
                                 device.physical_device, device.device,       device.queue};
  const cugfx_context_desc options{sizeof options, executor_};
  context_ = make<cugfx_context>(cugfx_vulkan_context_create, &vulkan, &options);
  const cugfx_image_desc desc{.struct_size = sizeof desc,
                              .width = stamp_width,
                              .height = stamp_height,
                              .vulkan_layout = VK_IMAGE_LAYOUT_GENERAL};
  auto* image = make<cugfx_resource>(cugfx_image_create, context_, &desc, nullptr);
  cugfx_resource_info info{sizeof info};
  must(cugfx_resource_describe(image, &info));
  image_ = std::bit_cast<VkImage>(info.native);

  auto* kernel = make<cugfx_kernel>(cugfx_kernel_load, context_, plugin_stamp_ptx, sizeof plugin_stamp_ptx, "stamp");
  auto* height = make<cugfx_param>(cugfx_param_create, &stamp_height, sizeof stamp_height);
  const std::uint32_t zero = 0;
  value_ = make<cugfx_param>(cugfx_param_create, &zero, sizeof zero);
  graph_ = make<cugfx_graph>(cugfx_graph_create, "stamp");
  const cugfx_launch launch{
      .struct_size = sizeof launch, .block = {4, 64}, .grid = {stamp_width / 16, (stamp_height + 63) / 64}};
  const std::array<cugfx_arg, 3> args{{{sizeof(cugfx_arg), CUGFX_ARG_SURFACE, image},
                                       {sizeof(cugfx_arg), CUGFX_ARG_PARAM, height},
                                       {sizeof(cugfx_arg), CUGFX_ARG_PARAM, value_}}};
  must(cugfx_graph_add_kernel(graph_, kernel, &launch, args.data(), args.size()));
}

void PluginStamper::stamp(std::uint32_t stamp) {
  std::uint32_t used = 0;
  must(cugfx_param_set(value_, &stamp, sizeof stamp));
  must(cugfx_run(context_, graph_, &used));
  if (used != executor_) throw std::runtime_error("this row cannot be measured here: the plugin took another executor");
}

}  // namespace cugfx::bench
