#pragma once

#include <cugfx/commands.hpp>
#include <cugfx/internal/fail.hpp>

namespace cugfx::kernels {

/// Makes a pass and does nothing with it, so that it can be named before an `Immediate` runs it.
class Draft final : public Commands {
  void take(const std::shared_ptr<detail::PassData>& /*pass*/) override {}
};

/// Refuses an image of integers as the destination of a pass whose results run from 0 to 1, because it would round each
/// to 0 or 1.
inline void require_fractions(const Image& destination) {
  if (!format_info(destination.format()).integer()) return;
  detail::fail(ErrorCode::unsupported_format, destination.name(), destination.format(),
               " cannot hold colours from 0 to 1; use a unorm, srgb or float format");
}

/// Names a draft and adds it to `commands`. `check` is called whenever the pass's launch size is worked out.
template <class... Targets>
Pass<> add_as(
    Commands& commands, std::string name, const Pass<Targets...>& draft, const std::function<void()>& check = [] {}) {
  detail::PassData& pass = *draft.data();
  pass.name = std::move(name);
  pass.launch = [check, launch = std::move(pass.launch)](const detail::PassData& self) {
    check();
    return launch(self);
  };
  return commands.add(Pass<>(draft.data()));
}

}  // namespace cugfx::kernels
