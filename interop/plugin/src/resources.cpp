#include <algorithm>
#include <bit>

#include <cugfx/internal/format_names.hpp>
#include <cugfx/internal/resource.hpp>

#include "objects.hpp"

using namespace cugfx;
using namespace cugfx::plugin;

namespace {

Sharing sharing_of(const cugfx_sharing* given) {
  const cugfx_sharing sharing = read_optional(given, "sharing");
  return {.access = choose(sharing.access, {Access::read_write, Access::read_only, Access::write_discard}, "access"),
          .route = choose<std::optional<Route>>(
              sharing.route, {std::nullopt, Route::external, Route::registered, Route::staged}, "route"),
          .zero_copy = sharing.zero_copy != 0};
}

ImageDesc desc_of(const cugfx_image_desc* given) {
  using enum ArrayKind;
  const cugfx_image_desc desc = read(given, "desc");
  const ArrayKind kind = choose(desc.kind, {plane, line, volume, cube}, "kind");
  const auto as_int = [](std::uint32_t count) {
    return static_cast<int>(std::min<std::uint32_t>(count, std::numeric_limits<int>::max()));
  };
  return {{desc.width, kind == line ? 1 : desc.height, kind == volume ? desc.depth : 1},
          desc.format != nullptr ? detail::format_named(desc.format) : Format::rgba8_unorm,
          kind,
          as_int(desc.layers),
          std::max(as_int(desc.levels), 1),
          desc.name != nullptr ? desc.name : "image"};
}

/// Calls `make` with a value of the element's type.
template <class Make>
AnyBuffer buffer_of(std::uint32_t element, const Make& make) {
  using AnyElement = std::variant<std::uint8_t, std::uint16_t, __half, float, std::int32_t>;
  return std::visit([&]<class T>(T value) -> AnyBuffer { return Buffer<T>(make(value)); },
                    choose<AnyElement>(element, {std::uint8_t{}, std::uint16_t{}, __half{}, 0.0f, 0}, "element"));
}

VkImageLayout layout_of(std::uint32_t given) {
  return given != 0 ? static_cast<VkImageLayout>(given) : vk::ImageUse{}.layout;
}

vk::MemoryPlace place_of(const cugfx_vulkan_object& object) {
  return {std::bit_cast<VkDeviceMemory>(object.memory), object.memory_size, object.memory_offset,
          object.dedicated != 0};
}

template <class Info>
const Info& create_info_of(const cugfx_vulkan_object& object, VkStructureType type) {
  const auto* base = static_cast<const VkBaseInStructure*>(non_null(object.create_info, "create_info"));
  if (base->sType != type)
    fail(ErrorCode::invalid_argument, "create_info", "its sType is ", base->sType, ", not ", type);
  return *static_cast<const Info*>(object.create_info);
}

template <class Make>
cugfx_status share(cugfx_context* context, const cugfx_sharing* sharing, cugfx_resource** out, const Make& make) {
  return create(out, [&] {
    const auto maker = get<ContextObject>(context);
    return std::make_shared<ResourceObject>(maker, make(*maker, sharing_of(sharing)));
  });
}

void add_native_handles(cugfx_resource_info& info, ResourceObject& resource, const ContextObject& context) {
  if (std::holds_alternative<gl::Context>(context.api)) {
    info.native = gl::native_name(resource.handle());
  } else if (resource.is_image()) {
    const vk::NativeImage native = vk::native_image(resource.image());
    info.native = std::bit_cast<std::uint64_t>(native.image);
    info.native_view = std::bit_cast<std::uint64_t>(native.view);
  } else {
    info.native = std::bit_cast<std::uint64_t>(vk::native_buffer(resource.handle()));
  }
}

}  // namespace

cugfx_status cugfx_image_create(cugfx_context* context, const cugfx_image_desc* desc, const cugfx_sharing* sharing,
                                cugfx_resource** image) {
  return share(context, sharing, image, [&](ContextObject& maker, const Sharing& how) -> Image {
    const ImageDesc wanted = desc_of(desc);
    if (auto* gfx = std::get_if<gl::Context>(&maker.api)) return gfx->create_image(wanted, how);
    return maker.as<vk::Context>().create_image(wanted, how, {.layout = layout_of(read(desc, "desc").vulkan_layout)});
  });
}

cugfx_status cugfx_buffer_create(cugfx_context* context, uint32_t element, size_t count, const cugfx_sharing* sharing,
                                 cugfx_resource** buffer) {
  return share(context, sharing, buffer, [&](ContextObject& maker, const Sharing& how) {
    return buffer_of(element, [&]<class T>(T) {
      return std::visit([&](auto& gfx) -> Buffer<T> { return gfx.template create_buffer<T>({count}, how); }, maker.api);
    });
  });
}

cugfx_status cugfx_gl_register_texture(cugfx_context* context, uint32_t name, const cugfx_sharing* sharing,
                                       cugfx_resource** image) {
  return share(context, sharing, image, [&](ContextObject& maker, const Sharing& how) -> Image {
    return maker.as<gl::Context>().register_texture(name, how);
  });
}

cugfx_status cugfx_gl_register_renderbuffer(cugfx_context* context, uint32_t name, const cugfx_sharing* sharing,
                                            cugfx_resource** image) {
  return share(context, sharing, image, [&](ContextObject& maker, const Sharing& how) -> Image {
    return maker.as<gl::Context>().register_renderbuffer(name, how);
  });
}

cugfx_status cugfx_gl_register_buffer(cugfx_context* context, uint32_t name, uint32_t element,
                                      const cugfx_sharing* sharing, cugfx_resource** buffer) {
  return share(context, sharing, buffer, [&](ContextObject& maker, const Sharing& how) {
    return buffer_of(element, [&]<class T>(T) { return maker.as<gl::Context>().register_buffer<T>(name, how); });
  });
}

cugfx_status cugfx_vulkan_register_image(cugfx_context* context, const cugfx_vulkan_object* object,
                                         const cugfx_sharing* sharing, cugfx_resource** image) {
  return share(context, sharing, image, [&](ContextObject& maker, const Sharing& how) -> Image {
    const cugfx_vulkan_object given = read(object, "object");
    const vk::ImageImport theirs{.image = std::bit_cast<VkImage>(given.handle),
                                 .info = create_info_of<VkImageCreateInfo>(given, VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO),
                                 .layout = layout_of(given.layout),
                                 .memory = place_of(given)};
    return maker.as<vk::Context>().import_image(theirs, how);
  });
}

cugfx_status cugfx_vulkan_register_buffer(cugfx_context* context, const cugfx_vulkan_object* object, uint32_t element,
                                          const cugfx_sharing* sharing, cugfx_resource** buffer) {
  return share(context, sharing, buffer, [&](ContextObject& maker, const Sharing& how) {
    const cugfx_vulkan_object given = read(object, "object");
    const vk::BufferImport theirs{std::bit_cast<VkBuffer>(given.handle),
                                  create_info_of<VkBufferCreateInfo>(given, VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO),
                                  place_of(given)};
    return buffer_of(element, [&]<class T>(T) { return maker.as<vk::Context>().import_buffer<T>(theirs, how); });
  });
}

cugfx_status cugfx_resize(cugfx_resource* resource, size_t width, size_t height, size_t depth) {
  return guarded([&] {
    const auto object = get<ResourceObject>(resource);
    const int rank = object->handle().resource()->description().rank;
    const auto resize = [&](auto& shared) { shared.resize(detail::fit_to_rank({width, height, depth}, rank)); };
    if (object->ring) {
      resize(*object->ring);
    } else if (object->is_image()) {
      resize(object->image());
    } else {
      std::visit(resize, object->buffer());
    }
  });
}

cugfx_status cugfx_resource_describe(cugfx_resource* resource, cugfx_resource_info* info) {
  return guarded([&] {
    const auto object = get<ResourceObject>(resource);
    const auto maker = object->context.lock();
    if (!maker) fail(ErrorCode::no_context, object->handle().name(), "its context has ended");
    const Extent extent = object->is_image() ? object->image().extent() : detail::RawSlice(object->handle()).extent();
    cugfx_resource_info result{
        .route = CUGFX_ROUTE_EXTERNAL + static_cast<std::uint32_t>(maker->context().route(object->handle()).route),
        .width = extent.width,
        .height = extent.height,
        .depth = extent.depth,
        .generation = object->handle().generation()};
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the names are literals
    if (object->is_image()) result.format = to_string(object->image().format()).data();
    add_native_handles(result, *object, *maker);
    write(info, result, "info");
  });
}
