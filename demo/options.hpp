#pragma once

#include <filesystem>

#include <cugfx/runner.hpp>

namespace cugfx::demo {

enum class Api : std::uint8_t { gl, vulkan };

struct Options {
  Api api = Api::gl;
  /// None for the fastest that the API has.
  std::optional<Executor> executor;
  std::string scene = "fluid";
  Extent size{1280, 720};
  /// With a count, time is stepped evenly and input is ignored.
  std::optional<int> frames;
  bool headless = false;
  std::filesystem::path screenshot;
  bool ui = true;
};

/// None if the flags asked for help, which has then been printed. Throws on a bad flag.
std::optional<Options> parse_options(int argc, char** argv);

}  // namespace cugfx::demo
