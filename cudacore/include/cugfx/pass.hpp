#pragma once

#include <utility>

#include <cugfx/detail/arguments.hpp>

namespace cugfx {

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

  /// What the `host` executor runs for this pass. It is called once a run, with the pass's arguments.
  template <class StandIn>
  Pass& on_host(StandIn stand_in) {
    data_->host = [stand_in = std::move(stand_in), first = first_argument_](void* const* arguments) mutable {
      call(stand_in, arguments + first, std::index_sequence_for<Targets...>{});
    };
    return *this;
  }

  /// For cugfx's own layers.
  [[nodiscard]] const std::shared_ptr<detail::PassData>& data() const { return data_; }

 private:
  template <class StandIn, std::size_t... Index>
  static void call(StandIn& stand_in, [[maybe_unused]] void* const* arguments,
                   std::index_sequence<Index...> /*indices*/) {
    stand_in(detail::current_value(detail::argument_at<Targets>(arguments, Index))...);
  }

  std::shared_ptr<detail::PassData> data_;
  std::size_t first_argument_;
};

}  // namespace cugfx
