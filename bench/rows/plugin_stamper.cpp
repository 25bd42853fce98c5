#include "plugin_stamper.hpp"

#include <plugin_stamp.ptx.h>

#include <bit>

#include "stamp_frame.hpp"

namespace cugfx::bench {

PluginStamper::PluginStamper(const vk::ContextDesc& device)
    : context_(handles_.make_context(device)), executor_(static_cast<std::uint32_t>(device.executor)) {
  const cugfx_image_desc desc{.struct_size = sizeof desc,
                              .width = stamp_width,
                              .height = stamp_height,
                              .vulkan_layout = VK_IMAGE_LAYOUT_GENERAL};
  auto* image = handles_.make<cugfx_resource>(cugfx_image_create, context_, &desc, nullptr);
  cugfx_resource_info info{sizeof info};
  must(cugfx_resource_describe(image, &info));
  image_ = std::bit_cast<VkImage>(info.native);

  auto* kernel =
      handles_.make<cugfx_kernel>(cugfx_kernel_load, context_, plugin_stamp_ptx, sizeof plugin_stamp_ptx, "stamp");
  auto* height = handles_.make<cugfx_param>(cugfx_param_create, &stamp_height, sizeof stamp_height);
  const std::uint32_t zero = 0;
  value_ = handles_.make<cugfx_param>(cugfx_param_create, &zero, sizeof zero);
  graph_ = handles_.make<cugfx_graph>(cugfx_graph_create, "stamp");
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
