#include <CLI/CLI.hpp>

#include <algorithm>
#include <climits>
#include <iomanip>
#include <iostream>

#include "report.hpp"

namespace cugfx::info {
namespace {

/// Sets the fastest way beside the one that hand-written interop takes, which is the first to use `cuda_graph`.
void print_saving(const Json& trips) {
  const auto time_of = [](const Json& trip) {
    return trip["frame_us"].is_null() ? INT_MAX : trip["frame_us"].get<int>();
  };
  const auto usual =
      std::ranges::find(trips, "cuda_graph", [](const Json& trip) { return trip.value("executor", ""); });
  if (usual == trips.end() || (*usual)["frame_us"].is_null()) return;
  const Json& fastest = *std::ranges::min_element(trips, {}, time_of);
  std::cout << "     Hand-written interop works like " << usual->value("route", "") << " with cuda_graph. ";
  if (&fastest == &*usual) {
    std::cout << "Nothing here is faster.\n";
    return;
  }
  std::cout << "The fastest way saves " << time_of(*usual) - time_of(fastest) << " µs a frame.\n";
}

void print_device(std::size_t index, const Json& device) {
  std::cout << "  " << index << ": " << device.value("name", device.value("problem", ""));
  if (device.contains("architecture")) std::cout << ", " << device.value("architecture", "");
  if (device.contains("cuda_device"))
    std::cout << (device["cuda_device"].is_null() ? ", not a CUDA device"
                                                  : ", the same GPU as CUDA device " + device["cuda_device"].dump());
  std::cout << '\n';
  std::string last_reason;
  const Json trips = device.value("round_trips", Json::array());
  for (const Json& trip : trips) {
    const std::string reason = trip["reason"];
    std::cout << "     " << std::left << std::setw(25) << trip.value("route", "") << std::setw(12)
              << trip.value("executor", "") << trip.value("result", "")
              << (reason.empty() || reason == last_reason ? "" : ": " + reason)
              << (trip["frame_us"].is_null() ? "" : ", " + trip["frame_us"].dump() + " µs for a 1080p frame") << '\n';
    last_reason = reason;
  }
  print_saving(trips);
}

void print(const Json& report) {
  const Json& cuda = report["cuda"];
  const std::string versions =
      cuda.value("driver", Json()).is_null() ? "no driver" : "the driver supports " + cuda.value("driver", "");
  for (const auto& [part, title] :
       {std::pair<const char*, std::string>{"cuda", "CUDA " + cuda.value("runtime", "") + " (" + versions + ")"},
        {"vulkan", "Vulkan"},
        {"opengl", "OpenGL through EGL"},
        {"window", "OpenGL in a window"}}) {
    std::cout << title << '\n';
    if (report[part].contains("problem")) std::cout << "  " << report[part].value("problem", "") << '\n';
    for (std::size_t index = 0; const Json& device : report[part]["devices"]) print_device(index++, device);
  }
  std::cout << (report["advice"].empty() ? "\nThere is nothing to change.\n" : "\nWhat to change\n");
  for (const std::string line : report["advice"]) std::cout << "  - " << line << '\n';
}

}  // namespace
}  // namespace cugfx::info

int main(int argc, char** argv) try {
  using namespace cugfx::info;
  CLI::App app("Says what CUDA, Vulkan and OpenGL can share on this machine, how fast, and what to change.",
               "cugfx-info");
  const CLI::Option* json = app.add_flag("--json")->description("Print the same as JSON, for a bug report");
  CLI11_PARSE(app, argc, argv);
  Json report = survey();
  const std::vector<std::string> advice = advise(report);
  report["advice"] = advice;
  if (*json) {
    std::cout << to_text(report) << '\n';
  } else {
    print(report);
  }
  return std::cout.flush() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "cugfx-info: " << error.what() << '\n';
  return 1;
}
