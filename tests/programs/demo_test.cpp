// The demo, off screen.

#include <fstream>

#include "programs.hpp"

namespace cugfx::test {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

struct Choice {
  const char* name;
  const char* flags;
  const char* executor;

  friend std::ostream& operator<<(std::ostream& out, const Choice& choice) { return out << choice.name; }
};

class Headless : public Programs, public ::testing::WithParamInterface<Choice> {
 protected:
  void SetUp() override {
    if (GetParam().executor != std::string_view("host") && !has_gpu()) skip_for_want_of_gpu();
  }
};

INSTANTIATE_TEST_SUITE_P(, Headless,
                         ::testing::Values(Choice{"gl_host", " --headless --api gl --executor host", "host"},
                                           Choice{"gl_auto", " --headless", "cuda_graph"},
                                           Choice{"vulkan_host", " --headless --api vulkan --executor host", "host"},
                                           Choice{"vulkan_cuda_graph", " --headless --api vulkan --executor cuda-graph",
                                                  "cuda_graph"},
                                           Choice{"vulkan_auto", " --headless --api vulkan", "in_queue"}),
                         ::testing::PrintToStringParamName());

TEST_P(Headless, TheTestCardIsUprightAndEvenlyGraded) {
  expect_test_card(shell(std::string(draw_card) + GetParam().flags));
}

TEST_P(Headless, EverySceneRepeatsExactlyAndAgreesWithOpenGl) {
  for (const std::string scene : {"fluid", "pathtracer", "particles", "postfx"}) {
    SCOPED_TRACE(scene);
    const std::string command = "cugfx-demo --size 320x180 --frames 12 --no-ui --scene " + scene + " --screenshot ";
    const Outcome outcome = shell(command + "first.png" + GetParam().flags);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr(std::string("executor: ") + GetParam().executor + '\n'));
    ASSERT_EQ(shell(command + "ring.png --ring 3" + GetParam().flags).status, 0);
    EXPECT_TRUE(contents_of(file("first.png")) == contents_of(file("ring.png")));

    ASSERT_EQ(shell(command + "gl.png --route staged" + GetParam().flags + " --api gl").status, 0);
    const testing::Pixels picture = testing::load_png(file("first.png"));
    EXPECT_GT(
        std::ranges::count_if(picture.bytes, [](std::byte b) { return b > std::byte{100} && b < std::byte{255}; }),
        1000);
    EXPECT_TRUE(
        testing::matches(picture, file("gl.png"), {.tolerance = 2.0f / 255, .allowed = picture.extent.count() / 200}));
  }
}

TEST_P(Headless, ThePanelIsDrawnUnlessTurnedOff) {
  ASSERT_EQ(shell(std::string("cugfx-demo --scene test-card --size 400x300 --frames 3 --screenshot ui.png") +
                  GetParam().flags)
                .status,
            0);
  const testing::Pixels picture = testing::load_png(file("ui.png"));
  EXPECT_EQ(picture.at({2, 2}).x, 1);
  EXPECT_LT(picture.at({15, 45}).x, 0.4);
}

TEST_F(Programs, TheScenesAreListedOneALine) {
  EXPECT_EQ(shell("env -u DISPLAY cugfx-demo --list-scenes").out, "fluid\npathtracer\nparticles\npostfx\ntest-card\n");
}

TEST_F(Programs, WithoutAGpuTheDemoSaysSoAndUsesTheHost) {
  const Outcome outcome = shell("CUDA_VISIBLE_DEVICES= cugfx-demo --headless --size 8x8 --frames 1");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, ::testing::AllOf(HasSubstr("No NVIDIA GPU"), HasSubstr("executor: host")));
}

TEST_F(Programs, BadInputGetsOneLineAndLosesNothing) {
  std::ofstream(file("notes.txt")) << "mine";
  fs::create_directory(file("folder.png"));
  const std::vector<std::pair<std::string, std::string>> cases{
      {"--bogus", "--bogus"},
      {"--api metal", "metal"},
      {"--executor fast", "fast"},
      {"--scene teapot", "teapot"},
      {"--size 100", "WxH"},
      {"--size 0x10", "0x10"},
      {"--size 10x-1", "10x-1"},
      {"--size 99999x1", "16384"},
      {"--size 1x2x3", "1x2x3"},
      {"--frames 0", "--frames"},
      {"--ring 0", "--ring"},
      {"--route fast", "fast"},
      {"--headless --executor host --route external", "host executor"},
      {"--frames many", "--frames"},
      {"--screenshot nowhere/a.png", "no such folder"},
      {"--screenshot notes.txt", ".png"},
      {"--screenshot folder.png", "not a file"},
      {"--frames 1", "--headless"}};
  for (const auto& [flags, words] : cases) {
    const Outcome outcome = shell("env -u DISPLAY -u WAYLAND_DISPLAY cugfx-demo " + flags);
    EXPECT_EQ(outcome.status, 1) << flags;
    EXPECT_THAT(outcome.err, HasSubstr(words)) << flags;
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  }
  EXPECT_EQ(contents_of(file("notes.txt")), "mine");
}

}  // namespace
}  // namespace cugfx::test
