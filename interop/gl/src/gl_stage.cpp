#include "gl_stage.hpp"

#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/error.hpp>

#include "local_storage.hpp"

namespace cugfx::gl {

namespace {

class GlStage final : public detail::Stage {
 public:
  GlStage(const GlTexture& texture, const detail::Description& description, bool pinned)
      : texture_(texture), extent_(description.extent), format_(description.texel_format()) {
    if (pinned) {
      check(cudaMallocHost(pinned_.put(), description.size_bytes()), "allocate staging memory", description.name);
    } else {
      pageable_ = detail::allocate_local(description, std::nullopt);
    }
  }

  const std::byte* read() override {
    texture_.read(format_, texels());
    return texels();
  }
  std::byte* begin_write() override { return texels(); }
  void end_write() override { texture_.write(extent_, format_, texels()); }

 private:
  std::byte* texels() {
    return pageable_ ? pageable_->address(detail::Space::host) : static_cast<std::byte*>(pinned_.get());
  }

  const GlTexture& texture_;
  Extent extent_;
  Format format_;
  detail::CudaOwner<void*, cudaFreeHost> pinned_;
  std::unique_ptr<detail::Storage> pageable_;
};

}  // namespace

std::unique_ptr<detail::Stage> make_stage(const GlTexture& texture, const detail::Description& description,
                                          bool pinned) {
  return std::make_unique<GlStage>(texture, description, pinned);
}

}  // namespace cugfx::gl
