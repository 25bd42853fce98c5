#include "staged_route.hpp"

#include <cugfx/error.hpp>

#include "local_storage.hpp"
#include "transfer.hpp"

namespace cugfx::detail {

namespace {

class StagedLink final : public Link {
 public:
  StagedLink(Router& router, std::shared_ptr<GraphicsObject> object, std::unique_ptr<Stage> stage,
             std::unique_ptr<Storage> twin)
      : Link(router, std::move(object)), stage_(std::move(stage)), twin_(std::move(twin)) {}

  std::byte* address(Space space) override { return twin_->address(space); }
  cudaSurfaceObject_t surface(Space space) override { return twin_->surface(space); }
  cudaTextureObject_t texture(Space space, const Sampler& sampler) override { return twin_->texture(space, sampler); }
  cudaArray_t array() override { return twin_->array(); }

  [[nodiscard]] Stage& stage() const { return *stage_; }

 private:
  std::unique_ptr<Stage> stage_;
  std::unique_ptr<Storage> twin_;
};

class StagedRouter final : public Router {
 public:
  void acquire(std::span<const Loan> loans, cudaStream_t stream) override {
    for (const Loan& loan : loans) {
      if (loan.access == Access::write_discard) continue;
      copy_from_host(site_of(loan, stream), stage_of(loan).read());
      finish(loan, stream);
    }
  }

  void release(std::span<const Loan> loans, cudaStream_t stream) override {
    for (const Loan& loan : loans) {
      if (loan.access == Access::read_only) continue;
      copy_to_host(site_of(loan, stream), stage_of(loan).begin_write());
      finish(loan, stream);
      stage_of(loan).end_write();
    }
  }

 private:
  static Stage& stage_of(const Loan& loan) { return static_cast<StagedLink*>(loan.link)->stage(); }

  static TransferSite site_of(const Loan& loan, cudaStream_t stream) {
    return {*loan.link, loan.resource->description(), loan.resource->origin().home(), stream};
  }

  static void finish(const Loan& loan, cudaStream_t stream) {
    if (!loan.resource->origin().device()) return;
    check(cudaStreamSynchronize(stream), "finish a staged copy", loan.resource->name());
  }
};

}  // namespace

std::unique_ptr<Link> make_staged_link(const Description& description, std::optional<Device> device,
                                       std::shared_ptr<GraphicsObject> object, std::unique_ptr<Stage> stage) {
  // It has no state, and is never destroyed, so that contexts may end during exit.
  static auto& router = *new StagedRouter;
  return std::make_unique<StagedLink>(router, std::move(object), std::move(stage), allocate_local(description, device));
}

}  // namespace cugfx::detail
