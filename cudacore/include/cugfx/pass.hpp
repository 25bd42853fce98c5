#pragma once

#include <utility>

#include <cugfx/detail/arguments.hpp>

namespace cugfx {

namespace detail {

void switch_pass(PassData& pass, bool enabled);

/// Calls `function(leading..., arguments...)` with the values in an executor's block.
template <class... Targets, class Function, std::size_t... Index, class... Leading>
void call_with(Function& function, [[maybe_unused]] void* const* arguments, std::index_sequence<Index...> /*indices*/,
               Leading... leading) {
  function(leading..., current_value(argument_at<Targets>(arguments, Index))...);
}

}  // namespace detail

/// A handle to a recorded pass, through which you can name it, switch it or give it a stand-in. The graph keeps the
/// pass, so you may drop the handle. `Targets` are the types in which the pass receives your arguments.
template <class... Targets>
class Pass {
 public:
  explicit Pass(std::shared_ptr<detail::PassData> data, std::size_t first_argument = 0)
      : data_(std::move(data)), first_argument_(first_argument) {}

  /// Sets the name by which errors, fallback reasons, times and drawings refer to the pass.
  Pass& name(std::string name) {
    data_->name = std::move(name);
    return *this;
  }

  /// Switches the pass on or off from the next run. The graph is not instantiated again for this, unless the pass is a
  /// capture, or a copy for CUDA's copy engines that was off when the graph was built.
  Pass& enable(bool enabled) {
    detail::switch_pass(*data_, enabled);
    return *this;
  }

  /// Sets the function that the `host` executor runs in place of this pass. It is called once in each run, not once for
  /// each thread, and receives the pass's arguments.
  template <class StandIn>
  Pass& on_host(StandIn stand_in) {
    data_->host = [stand_in = std::move(stand_in), first = first_argument_](void* const* arguments) mutable {
      detail::call_with<Targets...>(stand_in, arguments + first, std::index_sequence_for<Targets...>{});
    };
    return *this;
  }

  /// This is for cugfx's internal use.
  [[nodiscard]] const std::shared_ptr<detail::PassData>& data() const { return data_; }

 private:
  std::shared_ptr<detail::PassData> data_;
  std::size_t first_argument_;
};

}  // namespace cugfx
