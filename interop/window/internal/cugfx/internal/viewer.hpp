#pragma once

#include <map>

#include <cugfx/internal/tensor_converter.hpp>
#include <cugfx/internal/window.hpp>

namespace cugfx::detail {

class Mailbox;
class Screen;
class ScreenThread;

struct ViewerDesc {
  WindowDesc window;
  /// If set, there is no window, and pictures are drawn only by `capture`.
  bool headless = false;
};

/// Shows tensors side by side in a window, which a thread of cugfx's keeps drawn. It runs on the host if there is no
/// NVIDIA GPU. One thread at a time may use it.
class Viewer {
 public:
  static constexpr std::size_t most_pictures = 256;

  explicit Viewer(const ViewerDesc& desc);
  ~Viewer();
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;

  [[nodiscard]] std::optional<Device> device() const { return runner_->device(); }
  /// This is false once the user has closed the window.
  [[nodiscard]] bool is_open() const;
  /// Queues a copy of the tensor on the options' stream, and never waits for the screen. The copy replaces the picture
  /// that has this name.
  void show(const std::string& name, const DLTensor& tensor, const TensorOptions& options);
  /// Gives the window's contents, with every picture that has been shown so far.
  [[nodiscard]] testing::Pixels capture() const;

 private:
  ScreenThread& thread_;
  std::unique_ptr<Screen, std::function<void(Screen*)>> screen_;
  std::unique_ptr<Runner> runner_;
  std::map<std::string, std::shared_ptr<Mailbox>> mailboxes_;
};

}  // namespace cugfx::detail
