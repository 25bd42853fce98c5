#include "plugin_test.hpp"

#include <glad/gl.h>

#include <bit>

namespace cugfx::test {

void must(cugfx_status status) {
  if (status != CUGFX_OK) throw std::runtime_error(cugfx_last_error());
}

::testing::AssertionResult refused(cugfx_status status, cugfx_status expected, std::string_view words) {
  const std::string message = cugfx_last_error();
  return ::testing::AssertionResult(status == expected && message.contains(words))
         << "the status is " << status << ", and the last error: " << message;
}

void PluginTest::SetUp() {
  if (on_gpu() && !has_gpu()) {
    skip_for_want_of_gpu();
    return;
  }
  const cugfx_context_desc desc{
      .struct_size = sizeof desc,
      .executor = GetParam().executor,
      .log = [](void* lines, const char* line) { static_cast<std::vector<std::string>*>(lines)->emplace_back(line); },
      .user = &log};
  if (GetParam().vulkan) {
    const vk::ContextDesc own = vulkan.emplace().context_desc();
    const cugfx_vulkan_desc handles{sizeof handles,      own.queue_family, own.instance,
                                    own.physical_device, own.device,       own.queue};
    context = make<cugfx_context>(cugfx_vulkan_context_create, &handles, &desc);
  } else {
    gl.emplace();
    gladLoadGL(testing::GlDevice::get_proc_address);
    context = make<cugfx_context>(cugfx_gl_context_create, testing::GlDevice::get_proc_address, &desc);
  }
}

void PluginTest::TearDown() {
  // The context goes first, which is the harder order.
  for (void* handle : handles_) cugfx_destroy(handle);
  if (!gl && !vulkan) return;
  const auto messages = gl ? gl->messages() : vulkan->messages();
  vulkan.reset();
  EXPECT_THAT(*messages, ::testing::IsEmpty());
}

cugfx_resource* PluginTest::image(std::uint32_t width, std::uint32_t height, const char* format) {
  const cugfx_image_desc desc{.struct_size = sizeof desc, .width = width, .height = height, .format = format};
  return make<cugfx_resource>(cugfx_image_create, context, &desc, nullptr);
}

cugfx_resource* PluginTest::buffer(std::uint32_t element, std::size_t count) {
  return make<cugfx_resource>(cugfx_buffer_create, context, element, count, nullptr);
}

namespace {

template <class Use>
void with_memory(cugfx_context* context, cugfx_resource* resource, const Use& use) {
  cugfx_mapping* mapping = nullptr;
  void* data = nullptr;
  std::size_t size = 0;
  must(cugfx_map(context, &resource, 1, nullptr, &mapping));
  must(cugfx_mapped_memory(mapping, resource, &data, &size));
  use(data, size);
  must(cugfx_unmap(mapping));
}

}  // namespace

void PluginTest::write(cugfx_resource* resource, std::span<const std::byte> bytes) {
  with_memory(context, resource, [&](void* data, std::size_t size) {
    ASSERT_EQ(size, bytes.size());
    copy_bytes(data, bytes.data(), size, on_gpu());
  });
}

std::vector<std::byte> PluginTest::read(cugfx_resource* resource) {
  std::vector<std::byte> bytes;
  with_memory(context, resource, [&](const void* data, std::size_t size) {
    bytes.resize(size);
    copy_bytes(bytes.data(), data, size, on_gpu());
  });
  return bytes;
}

cugfx_resource_info PluginTest::describe(cugfx_resource* resource) {
  cugfx_resource_info info{sizeof info};
  must(cugfx_resource_describe(resource, &info));
  return info;
}

std::vector<std::array<int, 4>> PluginTest::pixels(cugfx_resource* image) {
  const cugfx_resource_info info = describe(image);
  std::vector<std::byte> bytes(info.width * info.height * 4);
  if (vulkan) {
    const vk::NativeImage native{.image = std::bit_cast<VkImage>(info.native), .layout = vk::ImageUse{}.layout};
    bytes = read_back(*vulkan, native, {info.width, info.height}, Format::rgba8_unorm).bytes;
  } else {
    glGetTextureImage(static_cast<GLuint>(info.native), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                      static_cast<GLsizei>(bytes.size()), bytes.data());
  }
  std::vector<std::array<int, 4>> texels(bytes.size() / 4);
  for (std::size_t i = 0; i < bytes.size(); ++i) texels[i / 4].at(i % 4) = static_cast<int>(bytes[i]);
  return texels;
}

}  // namespace cugfx::test
