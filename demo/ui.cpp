#include "ui.hpp"

#include <backends/imgui_impl_glfw.h>
#include <imgui.h>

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

}  // namespace

Ui::Ui(const Window* window) : window_(window) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetStyle().WindowRounding = 6;
  ImGui::GetStyle().FrameRounding = 3;
  if (window_ != nullptr) ImGui_ImplGlfw_InitForOther(window_->native(), true);
}

Ui::~Ui() {
  if (window_ != nullptr) ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

bool Ui::has_mouse() { return ImGui::GetIO().WantCaptureMouse; }

ImDrawData* Ui::draw(Extent extent, const Status& status, std::span<const Slider> sliders) {
  if (window_ != nullptr) {
    ImGui_ImplGlfw_NewFrame();
  } else {
    ImGui::GetIO().DisplaySize = {static_cast<float>(extent.width), static_cast<float>(extent.height)};
  }
  ImGui::NewFrame();
  ImGui::SetNextWindowPos({12, 12}, ImGuiCond_Once);
  ImGui::SetNextWindowSize({panel_width, 0});
  ImGui::SetNextWindowBgAlpha(0.8f);
  if (ImGui::Begin("cugfx", nullptr, ImGuiWindowFlags_NoResize)) {
    for (const auto& [label, value] : status.facts) {
      ImGui::TextDisabled("%-9s", label);
      ImGui::SameLine();
      ImGui::TextWrapped("%s", value.c_str());
    }
    ImGui::Separator();
    draw_times(status);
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
                   {ImGui::GetContentRegionAvail().x, 40});
}

}  // namespace cugfx::demo
