// The staged route where graphics and CUDA share a GPU. The contents cross in a buffer that both can reach, which is
// handed over together with everything else, so the host waits for nothing.

#include <cugfx/internal/staged_route.hpp>
#include <cugfx/internal/storage.hpp>

namespace cugfx::detail {

namespace {

class GpuStagedStorage final : public SharedStorage {
 public:
  GpuStagedStorage(const Description& description, Device device, std::shared_ptr<GraphicsObject> object,
                   std::unique_ptr<Stage> stage, std::unique_ptr<SharedStorage> carrier)
      : SharedStorage(carrier->router(), std::move(object)),
        carrier_(std::move(carrier)),
        stage_(std::move(stage)),
        image_(description.format ? allocate_local(description, device) : nullptr),
        pieces_(cut_into_pieces(description)),
        planned_(description.extent) {}

  SharedStorage& carrier() override { return *carrier_; }

  [[nodiscard]] bool staged() const override { return true; }

  void start_reading(const Description& description) override { stage_->copy(pieces(description), Toward::linear); }
  void finish_reading(const Description& description, cudaStream_t stream) override {
    copy_twin(description, Toward::image, stream);
  }
  void start_writing(const Description& description, cudaStream_t stream) override {
    copy_twin(description, Toward::linear, stream);
  }
  void finish_writing(const Description& description) override { stage_->copy(pieces(description), Toward::image); }

 private:
  /// An image needs a CUDA array of its own, but kernels work on a buffer's contents directly in the carrier.
  Storage& backing() override { return image_ ? *image_ : *carrier_; }

  std::span<const Piece> pieces(const Description& description) {
    if (std::exchange(planned_, description.extent) != description.extent) pieces_ = cut_into_pieces(description);
    return pieces_;
  }

  void copy_twin(const Description& description, Toward toward, cudaStream_t stream) {
    if (!image_) return;
    for (int level = 0; level < description.level_count(); ++level)
      copy_level({*image_, description, level},
                 carrier_->address(Space::cuda) + level_offset(description.shape(), level), toward, stream);
  }

  std::unique_ptr<SharedStorage> carrier_;
  std::unique_ptr<Stage> stage_;
  std::unique_ptr<Storage> image_;
  std::vector<Piece> pieces_;
  /// This is the extent that `pieces_` was cut for. A buffer's extent may change while its memory stays the same.
  Extent planned_;
};

}  // namespace

std::unique_ptr<SharedStorage> stage_on_gpu(const Description& description, Device device,
                                            std::shared_ptr<GraphicsObject> object, std::unique_ptr<Stage> stage,
                                            std::unique_ptr<SharedStorage> carrier) {
  return std::make_unique<GpuStagedStorage>(description, device, std::move(object), std::move(stage),
                                            std::move(carrier));
}

}  // namespace cugfx::detail
