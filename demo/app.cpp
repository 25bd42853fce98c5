#include "app.hpp"

#include <chrono>
#include <iostream>

#include "presenter.hpp"
#include "ui.hpp"

namespace cugfx::demo {

namespace {

using Clock = std::chrono::steady_clock;

constexpr float fixed_step = 1.0f / 60;
/// A longer frame slows the scene down instead of shaking it apart.
constexpr float longest_step = 1.0f / 30;

float seconds_since(Clock::time_point start) { return std::chrono::duration<float>(Clock::now() - start).count(); }

Executor choose_executor(const Options& options) {
  if (options.executor != Executor::host && Device::all().empty()) {
    std::cout << "No NVIDIA GPU was found, so the host executor runs the kernels on the CPU.\n";
    return Executor::host;
  }
  return options.executor.value_or(options.api == Api::vulkan ? Executor::in_queue : Executor::cuda_graph);
}

class App {
 public:
  explicit App(const Options& options)
      : options_(options),
        kind_(scene_named(options.scene)),
        window_(options.headless ? nullptr : std::make_unique<Window>(options.api, options.size)),
        ui_(window_.get()),
        presenter_((options.api == Api::gl ? make_gl_presenter : make_vulkan_presenter)(window_.get(),
                                                                                        choose_executor(options))) {
    fit_image(options.size);
    scene_ = kind_.make(presenter_->context(), presenter_->image());
  }

  void run() {
    int frames = 0;
    // The first frame is always drawn, so that there is something to save.
    do {
      draw_frame();
    } while (++frames != options_.frames && (!window_ || window_->poll()));
    if (options_.screenshot.empty()) return;
    save_png(presenter_->capture(extent_, panel_), options_.screenshot);
    std::cout << "Saved " << std::filesystem::absolute(options_.screenshot).string() << '\n';
  }

 private:
  void fit_image(Extent extent) {
    if (extent.empty()) return;
    extent_ = extent;
    const std::size_t reduction = presenter_->context().executor() == Executor::host ? kind_.host_reduction : 1;
    presenter_->image().resize(
        {(extent.width + reduction - 1) / reduction, (extent.height + reduction - 1) / reduction});
  }

  void draw_frame() {
    const Clock::time_point frame_start = Clock::now();
    if (window_) fit_image(window_->extent());
    moment_.step = options_.frames ? fixed_step : std::min(status_.frame_ms / 1000, longest_step);
    moment_.time += moment_.step;
    moment_.drag = options_.frames || Ui::has_mouse() ? std::nullopt : window_->take_drag();
    scene_.advance(moment_);

    const Clock::time_point run_start = Clock::now();
    const RunInfo info = presenter_->context().run(scene_.graph);
    status_.run_us = seconds_since(run_start) * 1e6f;
    if (status_.facts.empty()) describe(info);

    if (options_.ui) {
      presenter_->prepare_ui();
      panel_ = ui_.draw(extent_, status_, scene_.sliders);
    }
    presenter_->present(extent_, panel_);
    status_.frame_ms = seconds_since(frame_start) * 1e3f;
  }

  void describe(const RunInfo& info) {
    const Context& context = presenter_->context();
    const auto with_reason = [](std::string_view choice, std::string_view reason) {
      return std::string(choice) + (reason.empty() ? "" : " (" + std::string(reason) + ")");
    };
    const RouteInfo route = context.route(presenter_->image());
    const std::optional<Device> cuda = context.device();
    status_.facts = {{options_.api == Api::gl ? "OpenGL" : "Vulkan", context.graphics_device_name()},
                     {"CUDA", cuda ? cuda->name() : "not used"},
                     {"route", with_reason(to_string(route.route), route.reason)},
                     {"executor", with_reason(to_string(info.executor), info.reason)},
                     {"passes", std::to_string(scene_.graph.size())}};
    for (const auto& [label, value] : status_.facts) std::cout << label << ": " << value << '\n';
    std::cout.flush();
  }

  const Options& options_;
  const SceneKind& kind_;
  std::unique_ptr<Window> window_;
  Ui ui_;
  std::unique_ptr<Presenter> presenter_;
  Scene scene_;
  Extent extent_;
  Moment moment_;
  Status status_;
  ImDrawData* panel_ = nullptr;
};

}  // namespace

void run(const Options& options) { App(options).run(); }

}  // namespace cugfx::demo
