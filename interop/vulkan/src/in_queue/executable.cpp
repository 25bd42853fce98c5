// The `in_queue` executor, which decides before each run whether the queue can take it, and then records it.

#include "in_queue/executable.hpp"

#include "in_queue/costs.hpp"
#include "in_queue/last_refusal.hpp"
#include "in_queue/queue_target.hpp"
#include "in_queue/replays.hpp"

namespace cugfx::vk {

using detail::BoundPass;
using detail::Claim;
using detail::PassData;
using detail::Resource;
using detail::Result;
using detail::Space;

namespace {

bool must_move(const Claim& claim) {
  return !claim.resource->empty() && !claim.resource->source().reaches(Space::vulkan);
}

bool is_seen_by_graphics(const Claim& claim) {
  return claim.resource->source().shared() && !source_of(*claim.resource).working();
}

bool may_use_heap(const PassData& pass) {
  return pass.kind == detail::PassKind::capture || (!pass.range && takes_pointers(pass));
}

Error too_long(std::size_t waves) {
  return {ErrorCode::unsupported_pass,
          {},
          detail::text("a chain of ", waves, " dependent launches is faster as a CUDA graph")};
}

const Error& reads_delivery() {
  static const Error error(ErrorCode::unsupported_pass, {},
                           "it copies from host memory that an earlier pass copies into");
  return error;
}

const Error& heap_is_mapped() {
  static const Error error(ErrorCode::unsupported_pass, {},
                           "a mapping is open, whose launches may use the memory from `allocate`");
  return error;
}

const Error& in_long_streak() {
  static const Error error(ErrorCode::unsupported_pass, {},
                           "many runs in a row share nothing with graphics, and are faster as CUDA graphs");
  return error;
}

class InQueueExecutable final : public detail::QueueExecutable {
 public:
  InQueueExecutable(const QueueTools& tools, const detail::Passes& passes)
      : tools_(tools), bound_(passes, Space::vulkan) {}

  Result<void> build(bool timed) {
    for (const BoundPass& pass : bound_.passes()) {
      if (Result<void> portable = is_portable(pass.data(), tools_.architecture); !portable) return portable;
    }
    steps_ = make_steps(bound_.passes(), tools_.architecture, timed);
    if (tools_.costs != nullptr && excess_in_queue(waves()) > switch_cost) return std::unexpected(too_long(waves()));
    step_of_pass_.resize(steps_.size());
    unchecked_.reserve(steps_.size());
    for (std::size_t index = 0; index < steps_.size(); ++index) {
      const BoundPass& pass = *steps_[index].pass;
      step_of_pass_[static_cast<std::size_t>(&pass - bound_.passes().data())] = index;
      if (may_use_heap(pass.data())) heap_users_.push_back(index);
      if (pass.data().range) host_copies_.push_back(&pass);
    }
    if (timed) timestamps_ = std::make_unique<Timestamps>(tools_.api, tools_.retire_queue, steps_.size());
    if (!timed && tools_.queue != nullptr) prepare_replays(*tools_.queue);
    return {};
  }

  const Error* obstacle(std::span<const Claim> claims) override {
    const Error* found = obstacle_in_resources(claims);
    if (found == nullptr) found = refusal_.against_a_pass();
    if (found == nullptr && uses_heap() && tools_.heap.is_lent()) found = &heap_is_mapped();
    if (found == nullptr) found = load_kernels();
    if (found == nullptr && std::ranges::any_of(claims, must_move)) found = move_resources(claims);
    if (found == nullptr) found = bind_and_check();
    // A capture's function may have taken the address of a buffer.
    if (found == nullptr && !heap_users_.empty()) found = obstacle_in_resources(claims);
    if (found == nullptr && reads_what_it_delivers()) found = &reads_delivery();
    return found != nullptr || tools_.costs == nullptr ? found : obstacle_in_costs(claims);
  }

  void run(cudaStream_t stream, std::span<const Claim> claims) override {
    if (uses_heap()) {
      claims_.assign(claims.begin(), claims.end());
      claims_.insert(claims_.end(), tools_.heap.claims().begin(), tools_.heap.claims().end());
      claims = claims_;
      if (tools_.queue != nullptr) tools_.queue->close_heap(stream);
    }
    for (const BoundPass* copy : host_copies_) {
      if (copy->idle() || !copy->data().uses.front().writes()) continue;
      const std::span<const std::byte> range = copy->data().range();
      tools_.queue->await_writers(range, stream, kind_of(range) == RangeKind::pinned);
    }
    if (params_) {
      params_->refresh(param_bytes_, [](std::size_t /*offset*/, std::size_t /*size*/) {});
      tools_.queue->set_params(param_bytes_);
    }
    VkCommandBuffer commands = tools_.target.begin(claims);
    if (timestamps_) timestamps_->start(commands);
    if (replays_) {
      commands = replays_->record();
    } else {
      record_steps(tools_, commands, steps_, 0, steps_.size(), timestamps_.get());
    }
    tools_.target.end(commands, claims);
  }

  [[nodiscard]] detail::PassDurations durations() const override { return timestamps_->durations(); }

 private:
  [[nodiscard]] bool uses_heap() const { return !heap_users_.empty() && !tools_.heap.claims().empty(); }

  /// Counts the launches of the longest chain.
  [[nodiscard]] std::size_t waves() const {
    std::size_t count = steps_.empty() ? 0 : steps_.back().wave + 1;
    for (const std::size_t index : heap_users_) count += steps_[index].captured.size();
    return count;
  }

  void prepare_replays(QueueTarget& queue) {
    replays_.emplace(tools_, steps_);
    if (steps_.size() < Replays::fewest_launches) return;
    detail::PackedParams params(bound_.passes(), detail::may_be_published);
    if (params.size() == 0 || params.size() > QueueTarget::most_param_bytes || queue.param_block() == nullptr) return;
    params.publish_at(queue.param_block(), bound_.passes());
    param_bytes_.resize(detail::whole_words(params.size()));
    params_ = std::move(params);
  }

  const Error* obstacle_in_resources(std::span<const Claim> claims) {
    for (const Claim& claim : claims) {
      const Resource& resource = *claim.resource;
      const std::string_view why = tools_.lodgings.obstacle_to(resource);
      if (const Error* known = refusal_.against(resource, why); known != nullptr && must_move(claim)) return known;
      if (!why.empty()) return refusal_.refuse(resource, disqualified(resource.name(), why).error(), why);
    }
    return nullptr;
  }

  /// Loading code into Vulkan is slow, so it waits until the graph's resources no longer keep it out.
  const Error* load_kernels() {
    for (; loaded_ < steps_.size(); ++loaded_) {
      Step& step = steps_[loaded_];
      const Result<void> fits = checker_.check_values(*step.pass).and_then([&] { return checker_.load(step); });
      if (!fits) return refusal_.refuse(step.pass->data(), fits.error());
    }
    return nullptr;
  }

  const Error* move_resources(std::span<const Claim> claims) {
    for (const Claim& claim : claims) {
      if (!must_move(claim)) continue;
      if (const Result<void> moved = tools_.lodgings.move_in(*claim.resource); !moved)
        return refusal_.refuse(*claim.resource, moved.error());
    }
    return nullptr;
  }

  const Error* bind_and_check() {
    const auto note_unchecked = [this](std::size_t step) {
      if (!std::exchange(steps_[step].awaits_check, true)) unchecked_.push_back(step);
    };
    // Only binding the arguments shows a use of a resource that Vulkan does not allow.
    const Result<void> bound = detail::unless_refused({ErrorCode::unsupported_pass, ErrorCode::vulkan}, [&] {
      bound_.refresh([&](std::size_t pass) { note_unchecked(step_of_pass_[pass]); });
    });
    if (!bound) return refusal_.refuse(bound_.failed_pass().data(), bound.error(), true);
    if (heap_seen_ != tools_.heap.version()) std::ranges::for_each(heap_users_, note_unchecked);
    for (; !unchecked_.empty(); unchecked_.pop_back()) {
      Step& step = steps_[unchecked_.back()];
      if (replays_) replays_->note_change(unchecked_.back());
      if (const Result<void> fits = checker_.check(step); !fits) {
        step.scratch.clear();
        return refusal_.refuse(step.pass->data(), fits.error(), step.function == VK_NULL_HANDLE);
      }
      step.awaits_check = false;
    }
    heap_seen_ = tools_.heap.version();
    refusal_.forget_pass();
    return nullptr;
  }

  /// The host reads all of a run's ranges before the run starts.
  [[nodiscard]] bool reads_what_it_delivers() const {
    const auto uploads = [](const BoundPass* copy) { return copy->data().uses.front().writes(); };
    for (auto later = host_copies_.begin(); later != host_copies_.end(); ++later) {
      const auto feeds_it = [&](const BoundPass* earlier) {
        return !uploads(earlier) && overlap(earlier->data().range(), (*later)->data().range());
      };
      if (uploads(*later) && std::any_of(host_copies_.begin(), later, feeds_it)) return true;
    }
    return false;
  }

  const Error* obstacle_in_costs(std::span<const Claim> claims) {
    const std::size_t chain = waves();
    if (std::ranges::any_of(claims, is_seen_by_graphics)) {
      tools_.costs->end_streak();
    } else if (tools_.costs->streak_favours_cuda(chain)) {
      return &in_long_streak();
    }
    if (excess_in_queue(chain) <= switch_cost) return nullptr;
    // Only a capture can have made the chain this long.
    const Step& longest = *std::ranges::max_element(steps_, {}, [](const Step& step) { return step.captured.size(); });
    return refusal_.refuse(longest.pass->data(), too_long(chain));
  }

  QueueTools tools_;
  detail::BoundGraph bound_;
  StepChecker checker_{tools_};
  std::vector<Step> steps_;
  std::vector<std::size_t> step_of_pass_;
  /// This counts the steps whose kernels have been loaded.
  std::size_t loaded_ = 0;
  /// These steps have been bound again, and have not passed their check since.
  std::vector<std::size_t> unchecked_;

  std::vector<std::size_t> heap_users_;
  std::uint64_t heap_seen_ = 0;
  std::vector<const BoundPass*> host_copies_;
  /// These are the run's claims together with the heap's.
  std::vector<Claim> claims_;
  LastRefusal refusal_{tools_.heap};
  std::optional<detail::PackedParams> params_;
  std::vector<std::byte> param_bytes_;
  std::optional<Replays> replays_;
  std::unique_ptr<Timestamps> timestamps_;
};

}  // namespace

Result<std::unique_ptr<detail::QueueExecutable>> make_in_queue_executable(const QueueTools& tools,
                                                                          const detail::Passes& passes, bool timed) {
  auto executable = std::make_unique<InQueueExecutable>(tools, passes);
  return executable->build(timed).transform([&] { return std::move(executable); });
}

}  // namespace cugfx::vk
