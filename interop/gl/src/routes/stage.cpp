#include "routes/stage.hpp"

#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/storage.hpp>

namespace cugfx::gl {

using detail::Description;

namespace {

class GlStage final : public detail::HostStage {
 public:
  /// Stages in the given buffer on the GPU.
  GlStage(const Api& gl, const GlObject& object, const Description& description, std::shared_ptr<GlBuffer> buffer)
      : gl_(gl), object_(object), description_(description), buffer_(std::move(buffer)) {}

  /// Stages in host memory. Where OpenGL can, that is a buffer which stays mapped, so that the GPU reads and writes it
  /// by itself. Otherwise it is client memory.
  GlStage(const Api& gl, const GlObject& object, const Description& description)
      : GlStage(gl, object, description, nullptr) {
    if (gl.ARB_buffer_storage != 0) {
      buffer_ = std::make_shared<GlBuffer>(gl, description.name);
      memory_ = buffer_->allocate_mapped(size_for(description));
    } else {
      client_ = detail::allocate_local(detail::describe_bytes(description.name, size_for(description)), std::nullopt);
      memory_ = client_->address(detail::Space::host);
    }
  }

  ~GlStage() override {
    if (!gl_.is_current()) return;
    for (GLsync fence : fences_) gl_.DeleteSync(fence);
  }

  void copy(std::span<const detail::Piece> pieces, detail::Toward toward) override {
    // Shaders' stores are the one kind of write that OpenGL does not order by itself.
    if (gl_.ARB_shader_image_load_store != 0) gl_.MemoryBarrier(GL_ALL_BARRIER_BITS);
    const Linear linear = buffer_ ? Linear{buffer_->id()} : Linear{0, memory_};
    for (const detail::Piece& piece : pieces) object_.copy(description_, piece, linear, toward);
    if (toward == detail::Toward::image) object_.finish_copies();
  }

  std::byte* memory() override { return memory_; }

  std::uint64_t ticket() override {
    if (!buffer_) return 0;
    fences_.push_back(gl_.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    gl_.Flush();
    return passed_ + fences_.size();
  }

  void wait(std::uint64_t ticket) override {
    for (; passed_ < ticket; ++passed_) {
      if (gl_.ClientWaitSync(fences_.front(), 0, GL_TIMEOUT_IGNORED) == GL_WAIT_FAILED)
        detail::fail(ErrorCode::opengl, description_.name, "cannot wait for a staged copy");
      gl_.DeleteSync(fences_.front());
      fences_.erase(fences_.begin());
    }
  }

 private:
  const Api& gl_;
  const GlObject& object_;
  Description description_;
  std::shared_ptr<GlBuffer> buffer_;
  std::unique_ptr<detail::Storage> client_;
  std::byte* memory_ = nullptr;
  std::vector<GLsync> fences_;
  std::uint64_t passed_ = 0;
};

}  // namespace

std::unique_ptr<detail::Stage> make_gpu_stage(const Api& gl, const GlObject& object, const Description& description,
                                              std::shared_ptr<GlBuffer> buffer) {
  return std::make_unique<GlStage>(gl, object, description, std::move(buffer));
}

std::unique_ptr<detail::HostStage> make_host_stage(const Api& gl, const GlObject& object,
                                                   const Description& description) {
  return std::make_unique<GlStage>(gl, object, description);
}

}  // namespace cugfx::gl
