#pragma once

// The part of a context that Vulkan and OpenGL have in common. It chooses each resource's route, hands resources
// between graphics and CUDA, notices an object that is shared twice, and clears new shared memory.

#include <set>

#include <cugfx/internal/retire_queue.hpp>
#include <cugfx/internal/route.hpp>
#include <cugfx/internal/runner_state.hpp>

namespace cugfx::detail {

/// The resources that a context has shared. They are listed because the application may share one object twice. Without
/// a copy that is harmless, since passes on the application's objects stay in order. On the staged route, though, each
/// handle would have its own copy of the contents, and would miss what was written to the other's.
class SharedResources {
 public:
  /// Gives an earlier resource if both are staged handles to one object, shared in the same way. Otherwise it notes the
  /// new one and gives that.
  std::shared_ptr<Resource> add(std::shared_ptr<Resource> resource);
  /// Gives the resources that still exist and are not empty.
  [[nodiscard]] std::vector<std::shared_ptr<Resource>> alive() const;

 private:
  std::vector<std::weak_ptr<Resource>> resources_;
};

/// Looks for two handles to the same contents in one hand-over. It throws if either is written and either is staged,
/// because one would miss the other's writes. Otherwise it keeps each from discarding what the other needs.
void reconcile_second_handles(std::span<Loan> loans);

class MappingState;

struct GraphicsDevice {
  std::string_view api;
  std::string name;
  std::optional<Uuid> uuid;
};

/// The state behind a `Context`: a runner that takes resources from graphics before its work, and gives them back
/// after.
class ContextState : public RunnerState {
 public:
  ContextState(const RunnerOptions& options, GraphicsDevice graphics);
  ~ContextState() override;

  void with_resources(std::span<const Claim> claims, cudaStream_t stream, const std::function<void()>& work) final;
  void finish_hand_overs() final;

  [[nodiscard]] const GraphicsDevice& graphics() const { return graphics_; }

  /// Checks that the graphics API may be called now. It then does what had to wait for such a moment: it gives overdue
  /// loans back, and destroys the dropped objects that the GPU has finished with.
  void enter();
  /// Appends a loan of the resource to `loans`, unless there is nothing to hand over.
  void add_loan(std::vector<Loan>& loans, Resource& resource, Access access) const;
  /// Does the same for the memory from `allocate`, for work that may follow any pointer.
  void add_heap_loans(std::vector<Loan>& loans);
  /// Takes the resources from graphics for work on the stream. It sorts the loans, so that each router gets one batch.
  /// If it throws, graphics still has everything.
  void acquire(std::span<Loan> loans, cudaStream_t stream);
  void release(std::span<const Loan> loans, cudaStream_t stream);

  /// Stands in for `release` when the graphics API cannot be called. The next `enter` gives the loans back.
  void release_later(std::span<const Loan> loans, cudaStream_t stream);
  /// Gives the slot of a ring that has ended back to graphics, as soon as it is not mapped and the API can be called.
  void unpark_when_possible(Resource& slot);
  void release_overdue();
  [[nodiscard]] virtual bool is_current() const { return true; }
  /// It is called after commands that the graphics API's next use by cugfx must follow.
  virtual void note_graphics_commands() {}
  /// It is called instead if those commands only signal or wait for the external route's timelines.
  virtual void note_timeline_commands() {}

  /// Chooses between one zero-copy route and staging. `possible` says whether this one resource could take the former.
  /// It throws if the application demanded what it cannot have.
  RouteInfo choose_route(const Sharing& sharing, std::string_view name, Route zero_copy, const Verdict& possible = {});
  /// Changes a staged route to go through the host, and logs why its copies cannot stay on the GPU.
  void stage_through_host_instead(RouteInfo& route, std::string_view cause);
  /// Whether any resource at all can be shared without a copy.
  [[nodiscard]] const Verdict& has_zero_copy() const { return has_zero_copy_; }
  RetireQueue& retire_queue() { return retire_queue_; }
  SharedResources& resources() { return resources_; }
  std::vector<std::unique_ptr<MappingState>>& spare_mappings() { return spare_mappings_; }

 protected:
  void execute(Plan& plan, cudaStream_t stream) final;

  /// Marks the end of the GPU work that has been queued so far.
  virtual RetireQueue::Milestone mark() = 0;
  /// It is called before retired objects are destroyed, and may put that off by giving false.
  virtual bool ready_to_free() = 0;
  virtual void follow_graphics_commands() {}
  /// Waits for the copies into host memory that graphics is making, because the CUDA work that follows may read them.
  virtual void finish_copies_to_host() {}

  /// Gives false for a shared resource that CUDA has already. Throws for one that cugfx cannot take from graphics.
  [[nodiscard]] virtual bool needs_loan(const Resource& /*resource*/) const { return true; }
  void rule_out_zero_copy(std::string_view reason) { has_zero_copy_ = obstacle(reason); }

 private:
  template <class Work>
  void with_loans(std::span<Loan> loans, cudaStream_t stream, const Work& work);
  void give_back_unused(std::span<Loan> loans, cudaStream_t stream);
  void catch_up_with_graphics(cudaStream_t stream) final;
  [[nodiscard]] bool waits_for_graphics() const final { return last_router_ != nullptr; }

  GraphicsDevice graphics_;
  Verdict has_zero_copy_;
  std::set<std::string> logged_obstacles_;
  RetireQueue retire_queue_;
  SharedResources resources_;
  /// This is the last router that made a stream wait for graphics, if any has.
  Router* last_router_ = nullptr;
  std::vector<Loan> overdue_loans_;
  std::vector<std::shared_ptr<Resource>> overdue_resources_;
  std::vector<std::weak_ptr<Resource>> overdue_slots_;
  /// These are reused from frame to frame, so that a steady frame takes nothing from the heap.
  std::vector<Loan> spare_loans_;
  std::vector<std::unique_ptr<MappingState>> spare_mappings_;
};

/// Gives the resource behind a handle. Throws unless a context of that API shares it.
const Resource& shared_with(std::string_view api, const Handle& handle);

/// Lets graphics use a slot again that outlives its ring. It logs any failure.
void leave_ring(const Handle& slot) noexcept;

/// Calls `enter` on the context that made a shared resource, and gives that context. Throws if it has ended.
std::shared_ptr<ContextState> enter_context(const MemorySource& source, std::string_view name);

/// Whether CUDA should clear newly allocated shared memory. It clears faster than graphics does, but it cannot write
/// every image, and only for large memory does it save more than the hand-over costs.
bool suits_cuda_clear(const ContextState& context, const Description& description, Route route);
/// Takes newly allocated shared memory from graphics, and gives it back filled with zeros.
void clear_with_cuda(ContextState& context, SharedStorage& storage, const Description& description);

}  // namespace cugfx::detail
