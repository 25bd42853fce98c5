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

/// A recorded pass. `Targets` are the types in which it receives the user's arguments.
template <class... Targets>
class Pass {
 public:
  explicit Pass(std::shared_ptr<detail::PassData> data, std::size_t first_argument = 0)
      : data_(std::move(data)), first_argument_(first_argument) {}

  /// The name that errors and fallback reasons use.
  Pass& name(std::string name) {
    data_->name = std::move(name);
    return *this;
  }

  /// Switches the pass on or off from the next run. Only captured work needs a new instantiation for it.
  Pass& enable(bool enabled) {
    detail::switch_pass(*data_, enabled);
    return *this;
  }

  /// What the `host` executor runs for this pass. It is called once a run, with the pass's arguments.
  template <class StandIn>
  Pass& on_host(StandIn stand_in) {
    data_->host = [stand_in = std::move(stand_in), first = first_argument_](void* const* arguments) mutable {
      detail::call_with<Targets...>(stand_in, arguments + first, std::index_sequence_for<Targets...>{});
    };
    return *this;
  }

  /// For cugfx's own layers.
  [[nodiscard]] const std::shared_ptr<detail::PassData>& data() const { return data_; }

 private:
  std::shared_ptr<detail::PassData> data_;
  std::size_t first_argument_;
};

}  // namespace cugfx
