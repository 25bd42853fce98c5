#pragma once

#include <atomic>
#include <deque>

#include <cugfx/internal/gl_api.hpp>
#include <cugfx/internal/viewer.hpp>
#include <cugfx/testing/gl_device.hpp>

#include "mailbox.hpp"

namespace cugfx::detail {

/// The side of a `Viewer` that has the window and the OpenGL context. It lives on a `ScreenThread`, and other threads
/// may only call its first three functions.
class Screen {
 public:
  explicit Screen(const ViewerDesc& desc);

  [[nodiscard]] std::optional<Device> device() const { return device_; }
  [[nodiscard]] bool is_open() const { return is_open_; }
  /// Throws the error that stopped the drawing, if there was one.
  void rethrow_failure() const;

  void make_current() const;
  /// The mailbox must already have had a picture posted.
  void add(std::shared_ptr<Mailbox> mailbox) { tiles_.emplace_back().mailbox = std::move(mailbox); }
  /// Takes in the window's events, and draws it if anything has changed. It does not wait for the application's work.
  void refresh() noexcept;
  /// Waits for the newest pictures, and gives them as the window would show them.
  testing::Pixels capture();

 private:
  struct Tile {
    std::shared_ptr<Mailbox> mailbox;
    /// This is true if the mailbox holds a letter that the texture does not have yet.
    bool is_behind = false;
    /// CUDA keeps the texture that it writes next, which saves a switch of the GPU from graphics and back.
    std::optional<Ring<gl::Image>> textures;
    TensorConverter converter;
  };

  void collect_letters();
  bool update_textures(Extent extent);
  void update_texture(Tile& tile, Extent size);
  void draw(GLuint framebuffer, Extent extent) const;
  void draw_caption(const std::string& name, Box above, Extent extent) const;

  Extent size_;
  std::optional<Window> window_;
  std::optional<testing::GlDevice> headless_;
  gl::Api gl_;
  gl::OwnedName source_framebuffer_;
  std::optional<Device> device_;
  /// The stream does not block, so the application's default stream never waits for graphics.
  std::optional<Stream> stream_;
  std::optional<gl::Context> context_;
  std::deque<Tile> tiles_;
  std::vector<Box> boxes_;
  Extent drawn_at_;

  std::atomic<bool> is_open_ = true;
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;
};

/// Gives the options for a runner on this device or, if there is none, on the host.
inline RunnerOptions runner_on(std::optional<Device> device) {
  return {.executor = device ? Executor::cuda_graph : Executor::host, .device = device};
}

}  // namespace cugfx::detail
