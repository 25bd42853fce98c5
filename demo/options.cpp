#include "options.hpp"

#include <CLI/CLI.hpp>

#include <charconv>
#include <iostream>

#include "scene.hpp"
#include "screenshot.hpp"

namespace cugfx::demo {

namespace {

constexpr int longest_side = 16384;
constexpr int default_headless_frames = 240;

Extent parse_size(std::string_view text) {
  const auto side = [&](std::string_view digits) {
    int value = 0;
    const char* last = std::to_address(digits.end());
    const auto [end, error] = std::from_chars(std::to_address(digits.begin()), last, value);
    if (error == std::errc{} && end == last && value >= 1 && value <= longest_side) return value;
    throw CLI::ValidationError(
        "--size", "'" + std::string(text) + "' is not WxH with sides from 1 to " + std::to_string(longest_side));
  };
  const std::size_t cross = text.find_first_of("xX");
  return {side(text.substr(0, cross)), side(cross == std::string_view::npos ? "" : text.substr(cross + 1))};
}

template <class Value>
void add_choice(CLI::App& app, const std::string& flag, Value& value,
                const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
  const auto choose = [&value, choices](const std::string& name) {
    value = std::ranges::find(choices, name, &std::pair<std::string, Value>::first)->second;
  };
  app.add_option_function<std::string>(flag, choose, help)
      ->check(CLI::IsMember(choices))
      ->default_str(choices.front().first);
}

}  // namespace

std::optional<Options> parse_options(int argc, char** argv) {
  Options options;
  CLI::App app("Shows CUDA kernels' pixels through OpenGL or Vulkan.", "cugfx-demo");
  app.option_defaults()->take_last();
  add_choice(app, "--api", options.api, {{"gl", Api::gl}, {"vulkan", Api::vulkan}}, "The graphics API");
  add_choice(app, "--executor", options.executor,
             {{"auto", std::nullopt},
              {"cuda-graph", Executor::cuda_graph},
              {"in-queue", Executor::in_queue},
              {"host", Executor::host}},
             "What runs the graph");
  app.add_option("--scene", options.scene, "What to show")->check(CLI::IsMember(scene_names()))->capture_default_str();
  app.add_option_function<std::string>(
         "--size", [&](const std::string& text) { options.size = parse_size(text); }, "In pixels")
      ->type_name("WxH")
      ->default_str(to_string(options.size));
  app.add_option("--frames", options.frames, "Run this many fixed time steps, with no input, and exit")
      ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""))
      ->type_name("N");
  app.add_flag("--headless", options.headless, "Draw off screen; 240 frames unless --frames is given");
  const CLI::Option* screenshot =
      app.add_option("--screenshot", options.screenshot, "Save the last frame")->type_name("FILE.png");
  app.add_flag("!--no-ui", options.ui, "Draw no panel");
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    std::cout << app.help();
    return std::nullopt;
  }
  if (*screenshot) require_png_path(options.screenshot);
  if (options.headless && !options.frames) options.frames = default_headless_frames;
  return options;
}

}  // namespace cugfx::demo
