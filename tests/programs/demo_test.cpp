// Runs the built programs as a user does. Their folder is this program's own.

#include <gmock/gmock.h>
#include <stb_image.h>
#include <sys/wait.h>

#include <array>
#include <filesystem>
#include <fstream>

#include "support/gpu.hpp"

namespace cugfx::test {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

std::string contents_of(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

struct Png {
  explicit Png(const fs::path& path) : texels(stbi_load(path.c_str(), &width, &height, nullptr, 4), stbi_image_free) {}

  [[nodiscard]] std::span<const stbi_uc> bytes() const { return {texels.get(), Extent(width, height).count() * 4}; }
  [[nodiscard]] std::array<int, 4> at(int x, int y) const {
    const auto texel = bytes().subspan(static_cast<std::size_t>((y * width) + x) * 4);
    return {texel[0], texel[1], texel[2], texel[3]};
  }

  int width = 0;
  int height = 0;
  std::unique_ptr<stbi_uc, void (*)(void*)> texels;
};

class Programs : public ::testing::Test {
 protected:
  struct Outcome {
    int status;
    std::string out;
    std::string err;
  };

  void SetUp() override {
    std::string name = fs::temp_directory_path() / "cugfx-test-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder_ = name;
    setenv("CUGFX_TEST_FOLDER", folder_.c_str(), 1);
    setenv("CUGFX_TEST_PROGRAMS", fs::read_symlink("/proc/self/exe").parent_path().c_str(), 1);
  }
  void TearDown() override { fs::remove_all(folder_); }

  /// In a folder of its own.
  Outcome shell(const std::string& command) {
    const std::string line =
        R"(cd "$CUGFX_TEST_FOLDER" && PATH="$CUGFX_TEST_PROGRAMS:$PATH" )" + command + " >out 2>err";
    const int status =
        std::system(line.c_str());  // NOLINT(bugprone-command-processor): the commands are this file's own
    return {WEXITSTATUS(status), contents_of(file("out")), contents_of(file("err"))};
  }

  [[nodiscard]] fs::path file(const std::string& name) const { return folder_ / name; }

  void expect_test_card(const Outcome& outcome) {
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const Png card(file("card.png"));
    ASSERT_EQ(Extent(card.width, card.height), Extent(255, 129));
    EXPECT_EQ(card.at(0, 0), (std::array{255, 0, 0, 255}));
    EXPECT_EQ(card.at(254, 0), (std::array{0, 255, 0, 255}));
    EXPECT_EQ(card.at(0, 128), (std::array{0, 0, 255, 255}));
    EXPECT_EQ(card.at(254, 128), (std::array{255, 255, 0, 255}));
    for (int x = 0; x < card.width; ++x) ASSERT_NEAR(card.at(x, 64)[1], x + 0.5, 1.5) << x;
  }

  static constexpr const char* draw_card =
      "cugfx-demo --scene test-card --size 255x129 --frames 3 --no-ui --screenshot card.png";

 private:
  fs::path folder_;
};

struct Choice {
  const char* name;
  const char* flags;
  const char* executor;

  friend std::ostream& operator<<(std::ostream& out, const Choice& choice) { return out << choice.name; }
};

class Headless : public Programs, public ::testing::WithParamInterface<Choice> {
 protected:
  void SetUp() override {
    Programs::SetUp();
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

TEST_P(Headless, TheFluidRepeatsExactlyAndAgreesWithOpenGl) {
  const std::string command = "cugfx-demo --size 320x180 --frames 20 --no-ui --screenshot ";
  const Outcome outcome = shell(command + "first.png" + GetParam().flags);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr(std::string("executor: ") + GetParam().executor + '\n'));
  ASSERT_EQ(shell(command + "second.png" + GetParam().flags).status, 0);
  EXPECT_TRUE(contents_of(file("first.png")) == contents_of(file("second.png")));

  ASSERT_EQ(shell(command + "gl.png" + GetParam().flags + " --api gl").status, 0);
  const Png picture(file("first.png"));
  const Png reference(file("gl.png"));
  EXPECT_GT(std::ranges::count_if(picture.bytes(), [](int value) { return value > 100 && value < 255; }), 1000);
  EXPECT_TRUE(
      std::ranges::equal(picture.bytes(), reference.bytes(), [](int a, int b) { return std::abs(a - b) <= 2; }));
}

TEST_P(Headless, ThePanelIsDrawnUnlessTurnedOff) {
  ASSERT_EQ(shell(std::string("cugfx-demo --scene test-card --size 400x300 --frames 3 --screenshot ui.png") +
                  GetParam().flags)
                .status,
            0);
  const Png picture(file("ui.png"));
  EXPECT_EQ(picture.at(2, 2)[0], 255);
  EXPECT_LT(picture.at(16, 45)[0], 100);
}

/// On the display that there is, or else on one of their own.
class Windows : public Programs {
 protected:
  void SetUp() override {
    Programs::SetUp();
    if (std::getenv("DISPLAY") != nullptr) return;
    launcher_ = "xvfb-run -a ";
    if (shell("command -v xvfb-run").status != 0) GTEST_SKIP() << "needs a display or xvfb-run";
  }

  Outcome shell_with_display(const std::string& command) { return shell(launcher_ + command); }

 private:
  std::string launcher_;
};

TEST_F(Windows, TheGlWindowShowsTheTestCard) { expect_test_card(shell_with_display(draw_card)); }

TEST_F(Windows, TheVulkanWindowShowsTheTestCardWithValidationSilent) {
  const Outcome outcome = shell_with_display(std::string("env VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation ") +
                                             draw_card + " --api vulkan");
  if (has_gpu() && outcome.err.find("cannot present with Vulkan") != std::string::npos) {
    GTEST_SKIP() << "NVIDIA's driver has no swapchain on a virtual display; select Mesa's to run this";
  }
  expect_test_card(outcome);
  EXPECT_THAT(outcome.out + outcome.err, ::testing::Not(HasSubstr("VUID")));
}

TEST_F(Windows, TheQuickStartPaintsItsTexture) {
  const Outcome outcome = shell_with_display("cugfx-quick-start 3");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, ::testing::ContainsRegex("first pixel: [0-9]+ 255 128 255"));
}

TEST_F(Programs, WithoutAGpuTheDemoSaysSoAndUsesTheHost) {
  const Outcome outcome = shell("CUDA_VISIBLE_DEVICES= cugfx-demo --headless --size 8x8 --frames 1");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, ::testing::AllOf(HasSubstr("No NVIDIA GPU"), HasSubstr("executor: host")));
}

TEST_F(Programs, BadInputGetsOneLineAndLosesNothing) {
  std::ofstream(file("notes.txt")) << "mine";
  fs::create_directory(file("folder.png"));
  const std::vector<std::pair<std::string, std::string>> cases{{"--bogus", "--bogus"},
                                                               {"--api metal", "metal"},
                                                               {"--executor fast", "fast"},
                                                               {"--scene teapot", "teapot"},
                                                               {"--size 100", "WxH"},
                                                               {"--size 0x10", "0x10"},
                                                               {"--size 10x-1", "10x-1"},
                                                               {"--size 99999x1", "16384"},
                                                               {"--size 1x2x3", "1x2x3"},
                                                               {"--frames 0", "--frames"},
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
