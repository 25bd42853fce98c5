#pragma once

#include "boundary.hpp"
// Python's header must come first.
#include <cugfx/gl.hpp>

namespace cugfx::python {

/// Textures and buffers keep their context alive, so Python may drop them all in any order and on any thread.
struct SharedContext {
  std::mutex mutex;
  gl::Context gfx{RunnerOptions{.executor = Device::all().empty() ? Executor::host : Executor::automatic}};
};

/// Owns something whose end may call the context.
template <class T>
class InContext {
 public:
  InContext(std::shared_ptr<SharedContext> context, std::unique_ptr<T> value)
      : context_(std::move(context)), value_(std::move(value)) {}
  InContext(InContext&&) noexcept = default;
  InContext& operator=(InContext&&) = delete;
  ~InContext() {
    if (!value_) return;
    const std::scoped_lock lock(context_->mutex);
    value_.reset();
  }

  [[nodiscard]] const std::shared_ptr<SharedContext>& context() const { return context_; }

  /// Calls `work(context, value)` as `released` does.
  template <class Work>
  [[nodiscard]] auto use(const Work& work) const {
    return released(context_->mutex, [&] { return work(context_->gfx, *value_); });
  }

 private:
  std::shared_ptr<SharedContext> context_;
  std::unique_ptr<T> value_;
};

using ContextHandle = InContext<std::monostate>;

}  // namespace cugfx::python
