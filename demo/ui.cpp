#include "ui.hpp"

#include <imgui.h>
#include <imgui_impl_glfw.h>

#include <algorithm>

namespace cugfx::demo {

namespace {

constexpr float panel_width = 330;

template <std::size_t Size>
float median(std::array<float, Size> values, std::size_t count) {
  const std::span known(values.data(), std::min(count, Size));
  std::ranges::sort(known);
  return known[known.size() / 2];
}

template <class List>
void draw_choice(const char* label, std::size_t& position, const List& list) {
  if (!ImGui::BeginCombo(label, list.at(position).first)) return;
  for (std::size_t index = 0; index < list.size(); ++index) {
    if (ImGui::Selectable(list.at(index).first, index == position)) position = index;
  }
  ImGui::EndCombo();
}

void draw_controls(Controls& controls) {
  draw_choice("scene (1-5)", controls.choices.scene, scenes);
  draw_choice("executor (E)", controls.choices.executor, executors);
  draw_choice("route (R)", controls.choices.route, routes);
  ImGui::SliderInt("ring (D)", &controls.choices.ring, 1, deepest_ring, "%d", ImGuiSliderFlags_AlwaysClamp);
  ImGui::Checkbox("pause", &controls.paused);
  ImGui::SameLine();
  controls.step |= ImGui::Button("step (N)");
  ImGui::SameLine();
  ImGui::Checkbox("vsync", &controls.vsync);
  ImGui::SameLine();
  controls.screenshot |= ImGui::Button("save (S)");
}

/// Neighbours of one name are shown as one.
void draw_pass_times(std::span<const PassTime> times) {
  double total = 0;
  for (const PassTime& pass : times) total += pass.time.count();
  while (!times.empty()) {
    std::size_t count = 0;
    double microseconds = 0;
    for (; count < times.size() && times[count].name == times.front().name; ++count)
      microseconds += times[count].time.count();
    ImGui::ProgressBar(static_cast<float>(microseconds / std::max(total, 1e-3)),
                       {ImGui::GetFontSize() * 5, ImGui::GetFontSize()}, "");
    ImGui::SameLine();
    ImGui::Text("%7.0f us %s", microseconds,
                (times.front().name + (count > 1 ? " x" + std::to_string(count) : "")).c_str());
    times = times.subspan(count);
  }
}

}  // namespace

Ui::Ui(const Window* window) : window_(window), scale_(window != nullptr ? window->ui_scale() : 1) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImFontConfig font;
  font.SizePixels = 13 * scale_;
  ImGui::GetIO().Fonts->AddFontDefault(&font);
  ImGui::GetStyle().WindowRounding = 6;
  ImGui::GetStyle().FrameRounding = 3;
  ImGui::GetStyle().ScaleAllSizes(scale_);
  if (window_ != nullptr) ImGui_ImplGlfw_InitForOther(window_->native(), true);
}

void Ui::press(int key, Controls& controls) {
  if (ImGui::GetIO().WantTextInput) return;
  Choices& choices = controls.choices;
  if (key >= '1' && std::cmp_less(key - '1', scenes.size())) choices.scene = static_cast<std::size_t>(key - '1');
  if (key == 'E') choices.executor = (choices.executor + 1) % executors.size();
  if (key == 'R') choices.route = (choices.route + 1) % routes.size();
  if (key == 'D') choices.ring = (choices.ring % deepest_ring) + 1;
  if (key == ' ') controls.paused = !controls.paused;
  if (key == 'V') controls.vsync = !controls.vsync;
  if (key == 'T') controls.time_passes = !controls.time_passes;
  controls.step |= key == 'N';
  controls.screenshot |= key == 'S';
}

Ui::~Ui() {
  if (window_ != nullptr) ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

bool Ui::has_mouse() { return ImGui::GetIO().WantCaptureMouse; }

ImDrawData* Ui::draw(Extent extent, Controls& controls, const Status& status, std::span<const Slider> sliders) {
  if (window_ != nullptr) {
    ImGui_ImplGlfw_NewFrame();
  } else {
    ImGui::GetIO().DisplaySize = {static_cast<float>(extent.width), static_cast<float>(extent.height)};
  }
  ImGui::NewFrame();
  ImGui::SetNextWindowPos({12 * scale_, 12 * scale_}, ImGuiCond_Once);
  ImGui::SetNextWindowSize({panel_width * scale_, 0});
  ImGui::SetNextWindowBgAlpha(0.8f);
  if (ImGui::Begin("cugfx", nullptr, ImGuiWindowFlags_NoResize)) {
    draw_controls(controls);
    if (!status.notice.empty()) ImGui::TextWrapped("%s", status.notice.c_str());
    ImGui::Separator();
    for (const auto& [label, value] : status.facts) {
      ImGui::TextDisabled("%-9s", label);
      ImGui::SameLine();
      ImGui::TextWrapped("%s", value.c_str());
    }
    ImGui::Separator();
    draw_times(status);
    ImGui::Checkbox("time each pass (T), which waits", &controls.time_passes);
    draw_pass_times(status.pass_times);
    ImGui::Separator();
    for (const Slider& slider : sliders) {
      float value = slider.value.get();
      if (ImGui::SliderFloat(slider.label, &value, slider.least, slider.most, "%.3f", ImGuiSliderFlags_AlwaysClamp))
        slider.value.set(value);
    }
  }
  ImGui::End();
  ImGui::Render();
  return ImGui::GetDrawData();
}

void Ui::draw_times(const Status& status) {
  frame_ms_.at(frames_ % frame_ms_.size()) = status.frame_ms;
  run_us_.at(frames_ % run_us_.size()) = status.run_us;
  ++frames_;
  const float typical = median(frame_ms_, frames_);
  ImGui::Text("%.2f ms a frame, %.0f us in run()", typical, median(run_us_, frames_));
  ImGui::PlotLines("##frames", frame_ms_.data(), static_cast<int>(frame_ms_.size()),
                   static_cast<int>(frames_ % frame_ms_.size()), nullptr, 0, 2 * typical,
                   {ImGui::GetContentRegionAvail().x, 40 * scale_});
  ImGui::TextUnformatted(
      (std::to_string(status.updates) + " node updates, " + std::to_string(status.builds) + " builds").c_str());
}

}  // namespace cugfx::demo
