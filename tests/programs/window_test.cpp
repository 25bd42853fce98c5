// The programs' real windows, on a display of their own where there can be one.

#include <fstream>

#include "programs.hpp"

namespace cugfx::test {
namespace {

using ::testing::HasSubstr;

class Windows : public Programs {
 protected:
  void SetUp() override {
    if (shell("command -v xvfb-run").status == 0) {
      launcher_ = "xvfb-run -a -s '-screen 0 1280x900x24' ";
    } else if (std::getenv("DISPLAY") == nullptr) {
      GTEST_SKIP() << "needs a display or xvfb-run";
    }
  }

  Outcome shell_with_display(const std::string& command) { return shell(launcher_ + command); }
  [[nodiscard]] bool has_own_display() const { return !launcher_.empty(); }

  static bool cannot_present(const Outcome& outcome) {
    return has_gpu() && outcome.err.contains("cannot present with Vulkan");
  }

 private:
  std::string launcher_;
};

TEST_F(Windows, TheGlWindowShowsTheTestCard) { expect_test_card(shell_with_display(draw_card)); }

TEST_F(Windows, TheVulkanWindowShowsTheTestCardWithValidationSilent) {
  const Outcome outcome = shell_with_display(std::string("env VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation ") +
                                             draw_card + " --api vulkan");
  if (cannot_present(outcome))
    GTEST_SKIP() << "NVIDIA's driver has no swapchain on a virtual display; select Mesa's to run this";
  expect_test_card(outcome);
  EXPECT_THAT(outcome.out + outcome.err, ::testing::Not(HasSubstr("VUID")));
}

TEST_F(Windows, TheQuickStartPaintsItsTexture) {
  const Outcome outcome = shell_with_display("cugfx-quick-start 3");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, ::testing::ContainsRegex("first pixel: [0-9]+ 255 128 255"));
}

TEST_F(Windows, TheTutorialsCoralGrowsFromItsSeed) {
  const Outcome outcome = shell_with_display("cugfx-tutorial 30");
  EXPECT_THAT(outcome.out, ::testing::MatchesRegex("the coral covers [3-9][0-9][0-9] cells\n")) << outcome.err;
}

TEST_F(Windows, TheDenoiserTakesMostOfTheNoiseAway) {
  const Outcome outcome = shell_with_display("cugfx-denoiser");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST_F(Windows, TheImGuiPanelShowsItsImage) {
  const Outcome outcome = shell_with_display("cugfx-imgui-panel 3");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, ::testing::ContainsRegex("centre pixel: [0-9]+ 51 255"));
}

TEST_F(Windows, TheQtWidgetSurvivesAResizeAndANewParent) {
  if (shell("command -v cugfx-qt-widget").status != 0) GTEST_SKIP() << "needs Qt 6";
  const Outcome outcome = shell_with_display("cugfx-qt-widget check");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, "320x200 #fde725\n201x333 #fde725\n201x333 #fde725\n");
}

TEST_F(Windows, TheCProgramLoadsThePlugin) {
  if (shell("command -v cugfx-plugin-client").status != 0) GTEST_SKIP() << "needs CUGFX_PLUGIN";
  const Outcome outcome = shell_with_display("cugfx-plugin-client");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, "pixel: 204 51 0\n");
}

TEST_F(Programs, TheVolkExampleKeepsItsFramesApartWithValidationSilent) {
  const Outcome outcome = shell("VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation cugfx-vulkan-volk");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, ::testing::AllOf(HasSubstr("show 99 and 100"), ::testing::Not(HasSubstr("VUID"))));
}

TEST_F(Programs, TheVulkanHppExampleDrawsWhatItsKernelCounted) {
  const Outcome outcome = shell("VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation cugfx-indirect-draw");
  EXPECT_EQ(outcome.out.ends_with("one in 1: 64 columns\none in 2: 32 columns\none in 5: 13 columns\n"), has_gpu())
      << outcome.out;
  EXPECT_THAT(outcome.out, ::testing::Not(HasSubstr("VUID")));
  EXPECT_THAT(outcome.err, has_gpu() ? ::testing::Matcher<std::string>("") : HasSubstr("no usable NVIDIA GPU"));
  EXPECT_EQ(outcome.status == 0, has_gpu());
}

TEST_F(Programs, EveryRecipeGivesItsResult) {
  const Outcome outcome = shell("cugfx-recipes");
  EXPECT_EQ(outcome.out, "every recipe works\n") << outcome.err;
}

TEST_F(Programs, TheTwoProcessesShowTheLastFrame) {
  const Outcome outcome = shell("cugfx-two-processes");
  EXPECT_EQ(outcome.out, has_gpu() ? "the last frame shows 100\n" : "");
  EXPECT_THAT(outcome.err, has_gpu() ? ::testing::Matcher<std::string>("") : HasSubstr("no usable NVIDIA GPU"));
  EXPECT_EQ(outcome.status == 0, has_gpu());
}

class Input : public Windows, public ::testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    Windows::SetUp();
    if (!has_own_display() || shell("command -v xdotool").status != 0) GTEST_SKIP() << "needs xvfb-run and xdotool";
  }

  /// Runs the demo while the script drives it. Each step waits for what the demo prints, not for a time.
  Outcome drive(const std::string& flags, const std::string& script) {
    const std::string start = R"sh( >log &
      demo=$!
      await() { until [ "$(grep -c "$1" log)" -ge "${2:-1}" ]; do kill -0 $demo || exit 1; sleep 0.05; done; }
      shots=0
      shoot() { xdotool key s; await Saved $((shots += 1)); }
      await passes
      window=$(xdotool search --name '^cugfx$')
      xdotool windowfocus --sync "$window" mousemove --window "$window" 500 400)sh";
    std::ofstream(file("drive.sh"))
        << "touch log; VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation cugfx-demo --size 640x480 --api " << GetParam()
        << ' ' << flags << start << script << "\nxdotool key Escape; wait $demo && cat log\n";
    return shell_with_display("timeout 100 bash drive.sh");
  }

  testing::Pixels shot(int number) { return testing::load_png(file("cugfx-" + std::to_string(number) + ".png")); }
  bool same(int first, int second) { return shot(first).bytes == shot(second).bytes; }
};
INSTANTIATE_TEST_SUITE_P(, Input, ::testing::Values("gl", "vulkan"), [](const auto& each) { return each.param; });

TEST_P(Input, PausesStepsOrbitsAndResizes) {
  const Outcome outcome = drive("--scene pathtracer --no-ui", R"(
      xdotool key space; shoot; shoot
      xdotool key n; shoot
      xdotool key space mousedown 1; shoot; xdotool mousemove_relative -- -300 0; shoot; xdotool mouseup 1; shoot
      xdotool key v windowsize --sync "$window" 333 222; shoot; shoot)");
  if (cannot_present(outcome)) GTEST_SKIP() << "NVIDIA's driver has no swapchain on a virtual display";
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, ::testing::Not(HasSubstr("VUID")));
  EXPECT_TRUE(same(1, 2)) << "paused";
  EXPECT_FALSE(same(2, 3)) << "one step";
  const testing::CompareOptions roughly{.tolerance = 0.3f, .allowed = 640 * 480 / 20, .folder = file("differences")};
  EXPECT_FALSE(compare(shot(3), shot(6), roughly)) << "the camera has moved";
  EXPECT_EQ(shot(8).extent, Extent(333, 222));
}

TEST_P(Input, KeysAndThePanelSwitchEverything) {
  const Outcome outcome = drive("--executor host", R"(
      for scene in 2 3 4; do xdotool key $scene; await passes $scene; done
      xdotool key d; await 'ring: 2'
      xdotool mousemove --window "$window" 150 48; shoot; xdotool mousedown 1; shoot; xdotool mouseup 1; shoot
      xdotool mousemove --window "$window" 150 142; shoot; xdotool mousedown 1; shoot; xdotool mouseup 1
      await 'scene: test-card'
      xdotool key r; await 'cannot take the external route'; shoot)");
  if (cannot_present(outcome)) GTEST_SKIP() << "NVIDIA's driver has no swapchain on a virtual display";
  ASSERT_EQ(outcome.status, 0) << outcome.err << contents_of(file("log"));
  EXPECT_THAT(outcome.out, ::testing::AllOf(HasSubstr("scene: particles"), HasSubstr("scene: postfx"),
                                            ::testing::Not(HasSubstr("VUID"))));
  EXPECT_EQ(shot(6).at({639, 0}).y, 1) << "a refused choice leaves the scene running";
}

}  // namespace
}  // namespace cugfx::test
