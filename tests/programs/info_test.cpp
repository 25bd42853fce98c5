#include <nlohmann/json.hpp>

#include <fstream>

#include "programs.hpp"

namespace cugfx::test {
namespace {

using ::testing::HasSubstr;
using Info = Programs;

TEST_F(Info, RunsARoundTripOnEachApiAndSaysTheSameInJson) {
  const Outcome outcome = shell("cugfx-info --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto report = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(report["cuda"]["devices"].size(), Device::all().size());
  const std::string text = shell("cugfx-info").out;
  EXPECT_THAT(text, HasSubstr("for a 1080p frame"));
  for (const char* api : {"vulkan", "opengl"}) {
    const nlohmann::json& device = report[api]["devices"].at(0);
    EXPECT_THAT(text, HasSubstr(device["name"].get<std::string>()));
    std::size_t working = 0;
    for (const auto& trip : device["round_trips"]) {
      EXPECT_NE(trip["result"], "failed") << trip;
      EXPECT_EQ(trip["frame_us"] > 0, trip["result"] == "ok") << trip;
      working += trip["result"] == "ok" ? 1U : 0U;
    }
    if (has_gpu()) {
      EXPECT_GE(working, device["cuda_device"].is_null() ? 2 : 6) << device;
      EXPECT_TRUE(device["cuda_device"].is_null() || text.contains("Hand-written interop works like")) << text;
    } else {
      EXPECT_EQ(working, 1) << device;
    }
  }
}

TEST_F(Info, ReportsWhatItCanWithNoDriversAndNoDisplay) {
  const Outcome outcome = shell(
      "env -u DISPLAY -u WAYLAND_DISPLAY CUDA_VISIBLE_DEVICES= VK_DRIVER_FILES=none VK_ICD_FILENAMES=none "
      "__EGL_VENDOR_LIBRARY_FILENAMES=none cugfx-info");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, ::testing::AllOf(HasSubstr("CUDA_VISIBLE_DEVICES"), HasSubstr("Vulkan driver"),
                                            HasSubstr("EGL"), HasSubstr("no display")));
}

TEST_F(Info, StartsWhenTheLoadersCannotBeOpened) {
  for (const char* library : {"libvulkan.so.1", "libEGL.so.1", "libglfw.so.3"})
    std::ofstream(file(library)) << "not a library";
  const Outcome outcome = shell("env DISPLAY=:987 LD_LIBRARY_PATH=.:$LD_LIBRARY_PATH cugfx-info");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, ::testing::AllOf(HasSubstr("libvulkan.so.1 is not"), HasSubstr("libEGL.so.1 is not"),
                                            HasSubstr("libglfw.so.3 is not")));
}

}  // namespace
}  // namespace cugfx::test
