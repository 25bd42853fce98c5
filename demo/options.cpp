#include "options.hpp"

#include <CLI/CLI.hpp>
#include <unistd.h>

#include <charconv>
#include <cstring>
#include <iostream>

#include "scene.hpp"

namespace cugfx::demo {

namespace fs = std::filesystem;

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

/// Each entry of the list starts with its name.
template <class List>
void add_choice(CLI::App& app, const std::string& flag, std::size_t& position, const List& list,
                const std::string& help) {
  std::vector<std::string> names;
  names.reserve(list.size());
  for (const auto& [name, value] : list) names.emplace_back(name);
  const auto choose = [&position, names](const std::string& name) {
    position = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  };
  app.add_option_function<std::string>(flag, choose, help)->check(CLI::IsMember(names))->default_str(names.front());
}

/// So that a bad path is found before the frames are drawn. It touches no file.
void require_png_path(const fs::path& path) {
  const auto refuse = [&](const std::string& reason) {
    throw std::runtime_error("cannot write '" + path.string() + "': " + reason);
  };
  if (strcasecmp(path.extension().c_str(), ".png") != 0) refuse("the name must end in .png");
  const fs::path folder = fs::absolute(path).parent_path();
  if (!fs::is_directory(folder)) refuse("there is no such folder");
  if (fs::exists(path) && !fs::is_regular_file(path)) refuse("it is not a file");
  if (access(folder.c_str(), W_OK) != 0 || (fs::exists(path) && access(path.c_str(), W_OK) != 0))
    refuse(std::strerror(errno));
}

}  // namespace

std::optional<Options> parse_options(int argc, char** argv) {
  Options options;
  CLI::App app("Shows CUDA kernels' pixels through OpenGL or Vulkan.", "cugfx-demo");
  app.option_defaults()->take_last();
  constexpr std::array<std::pair<const char*, Api>, 2> apis{{{"gl", Api::gl}, {"vulkan", Api::vulkan}}};
  std::size_t api = 0;
  add_choice(app, "--api", api, apis, "The graphics API");
  add_choice(app, "--scene", options.choices.scene, scenes, "What to show");
  add_choice(app, "--executor", options.choices.executor, executors, "What runs the graph");
  add_choice(app, "--route", options.choices.route, routes, "How resources are shared");
  app.add_option("--ring", options.choices.ring, "How many pictures take turns")
      ->check(CLI::Range(1, deepest_ring))
      ->capture_default_str();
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
  app.add_flag("!--no-vsync", options.vsync, "Do not wait for the monitor");
  const CLI::Option* list = app.add_flag("--list-scenes")->description("Print the scenes' names, and exit");
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    std::cout << app.help();
    return std::nullopt;
  }
  if (*list) {
    for (const auto& [name, kind] : scenes) std::cout << name << '\n';
    return std::nullopt;
  }
  options.api = apis.at(api).second;
  if (*screenshot) require_png_path(options.screenshot);
  if (options.headless && !options.frames) options.frames = default_headless_frames;
  return options;
}

}  // namespace cugfx::demo
