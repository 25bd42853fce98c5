#include "external_link.hpp"

#include "array_storage.hpp"
#include "platform.hpp"

namespace cugfx::vk {

using detail::Description;
using detail::Space;

namespace {

class ExternalBuffer final : public detail::Link {
 public:
  ExternalBuffer(const Api& api, detail::Router& router, const std::shared_ptr<Object>& buffer,
                 const Description& description)
      : Link(router, buffer),
        api_(api),
        memory_(import_memory(api, buffer->memory(), buffer->memory_size(), description.name)) {
    cudaExternalMemoryBufferDesc desc{};
    desc.size = buffer->memory_size();
    cugfx::check(cudaExternalMemoryGetMappedBuffer(pointer_.put(), memory_.get(), &desc), "map it in CUDA",
                 description.name);
  }

  std::byte* address(Space space) override {
    if (space == Space::cuda) return static_cast<std::byte*>(pointer_.get());
    const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                         .buffer = object_of(*this).buffer()};
    return detail::bits_as<std::byte*>(api_.GetBufferDeviceAddress(api_.device, &info));
  }

 private:
  const Api& api_;
  CudaMemory memory_;
  detail::CudaOwner<void*, cudaFree> pointer_;
};

/// Surfaces move raw bytes, so any format of the texel's size serves.
VkFormat storage_format(Format format) {
  if (texel_size(format) == 16) return VK_FORMAT_R32G32B32A32_UINT;
  return texel_size(format) == 8 ? VK_FORMAT_R32G32_UINT : VK_FORMAT_R32_UINT;
}

/// A CUDA texture gives channels in the order stored, and this must match it.
VkFormat sampled_format(Format format) {
  return native_format(format_info(format).blue_first ? Format::rgba8_unorm : format);
}

VkSamplerCreateInfo sampler_info(const Sampler& sampler) {
  constexpr std::array modes{VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                             VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER};
  static_assert(cudaAddressModeWrap == 0 && cudaAddressModeClamp == 1 && cudaAddressModeMirror == 2);
  const VkSamplerAddressMode mode = modes.at(sampler.address);
  const VkFilter filter = sampler.filter == cudaFilterModeLinear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  return {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
          .magFilter = filter,
          .minFilter = filter,
          .addressModeU = mode,
          .addressModeV = mode,
          .addressModeW = mode,
          .borderColor = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK,
          .unnormalizedCoordinates = sampler.normalized ? VK_FALSE : VK_TRUE};
}

class ExternalImage final : public detail::Link {
 public:
  ExternalImage(const Api& api, detail::Router& router, const std::shared_ptr<Object>& image,
                const Description& description)
      : Link(router, image),
        api_(api),
        format_(description.texel_format()),
        memory_(import_memory(api, image->memory(), image->memory_size(), description.name)),
        in_cuda_(map_array(description)) {}

  cudaArray_t array() override { return in_cuda_.array(); }

  cudaSurfaceObject_t surface(Space space) override {
    if (space == Space::cuda) return in_cuda_.surface(space);
    if (storage_view_ == VK_NULL_HANDLE) {
      storage_view_ = object_of(*this).make_view(storage_format(format_), VK_IMAGE_USAGE_STORAGE_BIT);
      surface_ = handle_of(storage_view_, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_NULL_HANDLE);
    }
    return surface_;
  }

  cudaTextureObject_t texture(Space space, const Sampler& sampler) override {
    if (space == Space::cuda) return in_cuda_.texture(space, sampler);
    for (const QueueTexture& known : textures_) {
      if (known.state == sampler) return known.handle;
    }
    if (sampled_view_ == VK_NULL_HANDLE) {
      sampled_view_ = object_of(*this).make_view(sampled_format(format_), VK_IMAGE_USAGE_SAMPLED_BIT);
    }
    Owned<VkSampler> native(api_.device, api_.CreateSampler, api_.DestroySampler, sampler_info(sampler),
                            "create a sampler");
    const cudaTextureObject_t handle = handle_of(sampled_view_, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, native);
    textures_.push_back({sampler, std::move(native), handle});
    return handle;
  }

 private:
  struct QueueTexture {
    Sampler state;
    Owned<VkSampler> sampler;
    cudaTextureObject_t handle;
  };

  Array map_array(const Description& description) {
    const bool attachment = (object_of(*this).usage() & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) != 0;
    cudaExternalMemoryMipmappedArrayDesc desc{};
    desc.formatDesc = cuda_channels(format_);
    // A depth of 1 would mean a 3D layout, and scramble the texels.
    desc.extent = {description.extent.width, description.extent.height, 0};
    desc.flags = description.cuda_array_flags() | (attachment ? cudaArrayColorAttachment : 0U);
    desc.numLevels = 1;
    cugfx::check(cudaExternalMemoryGetMappedMipmappedArray(levels_.put(), memory_.get(), &desc), "map it in CUDA",
                 description.name);
    cudaArray_t level = nullptr;
    cugfx::check(cudaGetMipmappedArrayLevel(&level, levels_.get(), 0), "get its CUDA array", description.name);
    return Array::borrow(level, format_);
  }

  [[nodiscard]] std::uint32_t handle_of(VkImageView view, VkDescriptorType type, VkSampler sampler) const {
    const VkImageViewHandleInfoNVX info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_HANDLE_INFO_NVX,
                                        .imageView = view,
                                        .descriptorType = type,
                                        .sampler = sampler};
    return api_.GetImageViewHandleNVX(api_.device, &info);
  }

  const Api& api_;
  Format format_;
  CudaMemory memory_;
  detail::CudaOwner<cudaMipmappedArray_t, cudaFreeMipmappedArray> levels_;
  detail::ArrayStorage in_cuda_;
  Owned<VkImageView> storage_view_;
  Owned<VkImageView> sampled_view_;
  cudaSurfaceObject_t surface_ = 0;
  std::vector<QueueTexture> textures_;
};

}  // namespace

std::unique_ptr<detail::Link> make_external_link(const Api& api, detail::Router& router,
                                                 const std::shared_ptr<Object>& object,
                                                 const Description& description) {
  if (description.format) return std::make_unique<ExternalImage>(api, router, object, description);
  return std::make_unique<ExternalBuffer>(api, router, object, description);
}

}  // namespace cugfx::vk
