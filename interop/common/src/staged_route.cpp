#include "staged_route.hpp"

#include <cugfx/error.hpp>

#include "copy_job.hpp"
#include "local_storage.hpp"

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
      copy(twin_of(loan), packed(loan, stage_of(loan).read()), loan, stream);
    }
  }

  void release(std::span<const Loan> loans, cudaStream_t stream) override {
    for (const Loan& loan : loans) {
      if (loan.access == Access::read_only) continue;
      copy(packed(loan, stage_of(loan).begin_write()), twin_of(loan), loan, stream);
      stage_of(loan).end_write();
    }
  }

 private:
  static Stage& stage_of(const Loan& loan) { return static_cast<StagedLink*>(loan.link)->stage(); }

  static CopySite twin_of(const Loan& loan) {
    const Description& description = loan.resource->description();
    return site_of(*loan.link, description, {{}, description.extent}, loan.resource->origin().home());
  }

  static CopySite packed(const Loan& loan, const std::byte* bytes) {
    const Description& description = loan.resource->description();
    return packed_site({bytes, description.extent.count() * description.element_size});
  }

  static void copy(const CopySite& destination, const CopySite& source, const Loan& loan, cudaStream_t stream) {
    const Space space = loan.resource->origin().home();
    const std::string& name = loan.resource->name();
    CopyJob(destination, source, name).run(space, stream, name);
    if (space == Space::cuda) check(cudaStreamSynchronize(stream), "finish a staged copy", name);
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
