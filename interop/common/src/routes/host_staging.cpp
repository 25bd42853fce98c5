// The staged route through host memory. It goes strip by strip, so that graphics copies one while CUDA copies the
// next, and it finishes within the hand-over.

#include <bit>

#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/event.hpp>
#include <cugfx/internal/staged_route.hpp>
#include <cugfx/internal/storage.hpp>

namespace cugfx::detail {

namespace {

constexpr std::size_t strip_bytes = std::size_t{2} << 20U;
constexpr std::size_t page_bytes = 4096;

class HostStagedStorage final : public SharedStorage {
 public:
  HostStagedStorage(const Description& description, std::optional<Device> device,
                    std::shared_ptr<GraphicsObject> object, std::unique_ptr<HostStage> stage)
      : SharedStorage(no_router(), std::move(object)),
        stage_(std::move(stage)),
        lead_(-std::bit_cast<std::size_t>(stage_->memory()) % page_bytes),
        twin_(allocate_local(description, device)),
        space_(device ? Space::cuda : Space::host) {
    if (!device) return;
    for (auto& event : copied_) event = std::make_unique<Event>();
    // Pinning lets CUDA copy straight to and from the stage. If it fails, the copies are slower but still correct.
    std::byte* first = stage_->memory() + lead_;
    const cudaError_t status =
        cudaHostRegister(first, HostStage::size_for(description) - page_bytes, cudaHostRegisterDefault);
    if (status == cudaSuccess) *pinned_.put() = first;
    ignore(status);
  }

  [[nodiscard]] bool staged() const override { return true; }

  void start_reading(const Description& description) override {
    plan(description);
    await_cuda(0);
    for (Strip& strip : strips_) submit(strip, Toward::linear);
  }

  void finish_reading(const Description& description, cudaStream_t stream) override {
    for (const Strip& strip : strips_) copy_twin(strip, description, Toward::image, stream);
    mark_cuda(0, stream);
  }

  void start_writing(const Description& description, cudaStream_t stream) override {
    plan(description);
    for (std::size_t index = 0; index <= strips_.size(); ++index) {
      if (index < strips_.size()) {
        copy_twin(strips_[index], description, Toward::linear, stream);
        mark_cuda(index, stream);
      }
      if (index == 0) continue;
      await_cuda(index - 1);
      submit(strips_[index - 1], Toward::image);
    }
  }

 private:
  /// One large piece or several small ones, with the ticket of graphics' last copy of them.
  struct Strip {
    std::vector<Piece> pieces;
    std::uint64_t ticket = 0;
  };

  Storage& backing() override { return *twin_; }

  /// Cuts the resource into strips. It does so again if the extent has changed, as a buffer's may within its memory.
  void plan(const Description& description) {
    if (planned_ == description.extent) return;
    if (!strips_.empty()) stage_->wait(strips_.back().ticket);
    strips_.clear();
    std::size_t filled = strip_bytes;
    for (Piece piece : cut_into_pieces(description, strip_bytes)) {
      if (filled + piece.bytes > strip_bytes) {
        strips_.emplace_back();
        filled = 0;
      }
      filled += piece.bytes;
      piece.offset += lead_;
      strips_.back().pieces.push_back(piece);
    }
    planned_ = description.extent;
  }

  void submit(Strip& strip, Toward toward) {
    stage_->copy(strip.pieces, toward);
    strip.ticket = stage_->ticket();
  }

  void copy_twin(const Strip& strip, const Description& description, Toward toward, cudaStream_t stream) {
    stage_->wait(strip.ticket);
    for (const Piece& piece : strip.pieces) {
      const CopySite staged = packed_site({stage_->memory() + piece.offset, piece.bytes});
      const CopySite own = description.format ? site_of(*twin_, description, piece.box, space_, piece.level)
                                              : packed_site({twin_->address(space_) + piece.box.offset.x, piece.bytes});
      const bool to_twin = toward == Toward::image;
      CopyJob(to_twin ? own : staged, to_twin ? staged : own, description.name).run(space_, stream, description.name);
    }
  }

  void mark_cuda(std::size_t strip, cudaStream_t stream) {
    if (space_ == Space::cuda) copied_.at(strip % 2)->record(stream);
  }
  void await_cuda(std::size_t strip) {
    if (space_ == Space::cuda) copied_.at(strip % 2)->synchronize();
  }

  std::unique_ptr<HostStage> stage_;
  std::size_t lead_;
  CudaOwner<void*, cudaHostUnregister> pinned_;
  /// This is the copy that passes work on. Its destructor waits for the device, so it is declared after the stage and
  /// the pinning, which CUDA's copies may still be using.
  std::unique_ptr<Storage> twin_;
  Space space_;
  std::array<std::unique_ptr<Event>, 2> copied_;
  std::optional<Extent> planned_;
  std::vector<Strip> strips_;
};

}  // namespace

std::size_t HostStage::size_for(const Description& description) {
  // The extra page lets the contents start on a page boundary, so that pinning them touches no other allocation.
  return (ceil_div(description.size_bytes(), page_bytes) + 1) * page_bytes;
}

std::unique_ptr<SharedStorage> stage_through_host(const Description& description, std::optional<Device> device,
                                                  std::shared_ptr<GraphicsObject> object,
                                                  std::unique_ptr<HostStage> stage) {
  return std::make_unique<HostStagedStorage>(description, device, std::move(object), std::move(stage));
}

}  // namespace cugfx::detail
