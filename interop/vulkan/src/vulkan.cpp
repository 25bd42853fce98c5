#include "vk_session.hpp"

namespace cugfx::vk {

NativeImage Image::native() const {
  if (resource()->empty()) return {.format = native_format(format())};
  return object_of(link_of(*resource())).image();
}

VkBuffer BufferAccess::native(const Handle& shared_buffer) {
  const detail::Resource& buffer = *shared_buffer.resource();
  return buffer.empty() ? VK_NULL_HANDLE : object_of(link_of(buffer)).buffer();
}

Context::Context(const ContextDesc& desc) : cugfx::Context(std::make_shared<VkSession>(desc)) {}

Image Context::create_image(const ImageDesc& desc, const Sharing& sharing, const ImageUse& use) {
  const detail::Description description = detail::describe(desc, sharing);
  auto origin = static_cast<VkSession&>(session()).shared_origin(description, {use.usage, use.layout}, sharing.route);
  return Image(std::make_shared<detail::Resource>(description, std::move(origin)));
}

std::shared_ptr<detail::Resource> Context::make_empty_buffer(const BufferDesc& desc, std::size_t element_size,
                                                             const Sharing& sharing) {
  auto origin = static_cast<VkSession&>(session()).shared_origin({.name = desc.name}, {desc.usage}, sharing.route);
  return detail::make_empty_buffer(std::move(origin), {1, element_size}, desc.name, sharing.access);
}

}  // namespace cugfx::vk
