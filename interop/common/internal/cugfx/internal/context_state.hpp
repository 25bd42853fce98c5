#pragma once

#include <set>

#include <cugfx/internal/context_state.hpp>
#include <cugfx/internal/retire_queue.hpp>
#include <cugfx/internal/route.hpp>
#include <cugfx/internal/runner_state.hpp>

namespace cugfx::detail {

// The application may share one object twice. With no copy that is harmless, because passes on what it brought are
// ordered. On the staged route each handle would have a twin of its own, and miss what was written to the other's.

/// The resources that a context has shared.
class SharedResources {
 public:
  /// Gives an earlier resource if both are staged handles to one object, shared in the same way. Otherwise it notes the
  /// new one and gives that.
  std::shared_ptr<Resource> add(std::shared_ptr<Resource> resource);
  /// Those that have memory.
  [[nodiscard]] std::vector<std::shared_ptr<Resource>> alive() const;

 private:
  std::vector<std::weak_ptr<Resource>> resources_;
};

/// Refuses a hand-over that writes through one handle to an object and uses a separate twin of it too. It also keeps
/// one handle from discarding what another needs.
void reconcile_second_handles(std::span<Loan> loans);

class MappingState;

struct GraphicsDevice {
  std::string_view api;
  std::string name;
  std::optional<Uuid> uuid;
};

/// The state behind a `Context`: an engine that takes resources from graphics around its work.
class ContextState : public RunnerState {
 public:
  ContextState(const RunnerOptions& options, GraphicsDevice graphics);
  ~ContextState() override;

  void with_resources(std::span<const Claim> claims, cudaStream_t stream, const std::function<void()>& work) final;

  [[nodiscard]] const GraphicsDevice& graphics() const { return graphics_; }

  /// Checks that the graphics API may be called now, and releases what has been dropped.
  void enter();
  /// Lists a loan, unless the resource has nothing to hand over.
  void add_loan(std::vector<Loan>& loans, Resource& resource, Access access) const;
  /// Sorts the loans by route. If it throws, graphics still has everything.
  void acquire(std::span<Loan> loans, cudaStream_t stream);
  void release(std::span<const Loan> loans, cudaStream_t stream);

  /// For loans that end while the graphics API cannot be called. The next `enter` gives them back.
  void release_later(std::span<const Loan> loans, cudaStream_t stream);
  [[nodiscard]] virtual bool is_current() const { return true; }

  /// Chooses between one zero-copy route and staging. `possible` says whether this one resource could take the former.
  /// It throws if the application demanded what it cannot have.
  RouteInfo choose_route(const Sharing& sharing, std::string_view name, Route zero_copy, const Verdict& possible = {});
  /// For a staged resource whose copies cannot stay on the GPU after all.
  void stage_through_host_instead(RouteInfo& route, std::string_view cause);
  /// Whether any resource at all can be shared without a copy.
  [[nodiscard]] const Verdict& has_zero_copy() const { return has_zero_copy_; }
  /// Keeps shared storage until its resource drops it or the session ends.
  RetireQueue& retire_queue() { return retire_queue_; }
  SharedResources& resources() { return resources_; }
  std::vector<std::unique_ptr<MappingState>>& spare_mappings() { return spare_mappings_; }

 protected:
  void execute(Plan& plan) final;

  void release_overdue();
  /// Marks the end of the GPU work that has been queued so far.
  virtual RetireQueue::Milestone mark() = 0;
  /// It is called before retired objects are destroyed, and may put that off by giving false.
  virtual bool ready_to_free() = 0;

  /// False for a shared resource that CUDA has already. Throws for one that cugfx cannot take from graphics.
  [[nodiscard]] virtual bool needs_loan(const Resource& /*resource*/) const { return true; }
  void rule_out_zero_copy(std::string_view reason) { has_zero_copy_ = obstacle(reason); }

 private:
  template <class Work>
  void with_loans(std::span<Loan> loans, cudaStream_t stream, const Work& work);

  GraphicsDevice graphics_;
  Verdict has_zero_copy_;
  std::set<std::string> logged_obstacles_;
  RetireQueue retire_queue_;
  SharedResources resources_;
  std::vector<Loan> overdue_loans_;
  std::vector<std::shared_ptr<Resource>> overdue_resources_;
  /// Kept between frames for their capacity.
  std::vector<Loan> spare_loans_;
  std::vector<std::unique_ptr<MappingState>> spare_mappings_;
};

/// The resource behind a handle. Throws unless a context of that API shares it.
const Resource& shared_with(std::string_view api, const Handle& handle);

/// The session that made a shared resource, entered. Throws if it has ended.
std::shared_ptr<ContextState> enter_context(const MemorySource& source, std::string_view name);

// The zeroing of shared memory that cugfx has just allocated.

/// Whether CUDA can zero it, and saves more than a hand-over costs.
bool suits_cuda_clear(const ContextState& context, const Description& description, Route route);
/// Takes such memory from graphics, and gives it back zeroed.
void clear_with_cuda(ContextState& context, SharedStorage& storage, const Description& description);

}  // namespace cugfx::detail
