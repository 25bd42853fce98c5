#include <algorithm>

#include "report.hpp"

namespace cugfx::info {

namespace {

bool on_cuda_gpu(const Json& api) {
  return std::ranges::any_of(api["devices"],
                             [](const Json& device) { return !device.value("cuda_device", Json()).is_null(); });
}

std::string about_cuda(const Json& cuda) {
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES"))
    return std::string("CUDA_VISIBLE_DEVICES is '") + visible + "', and CUDA sees no GPU. Unset it.";
  if (cuda.value("driver", Json()).is_null())
    return "CUDA finds no NVIDIA driver. Install one or, in a container, pass the GPU in. Until then, use "
           "Executor::host.";
  return "The driver supports CUDA " + cuda["driver"].get<std::string>() + " and cugfx was built with " +
         cuda["runtime"].get<std::string>() +
         ", but they find no GPU. If the driver's is the older, update it. If it was just updated, reboot.";
}

void about_round_trips(const std::string& api, const Json& device, std::vector<std::string>& advice) {
  const bool same_gpu = !device.value("cuda_device", Json()).is_null();
  for (const Json& trip : device.value("round_trips", Json::array())) {
    if (trip["result"] == "ok" || (trip["result"] == "unavailable" && !same_gpu)) continue;
    const std::string way = api + " on " + device["name"].get<std::string>() + ", " + trip["route"].get<std::string>() +
                            " with " + trip["executor"].get<std::string>();
    advice.push_back(
        way +
        (trip["result"] == "failed"
             ? ", failed. If it names a kernel image, build for this GPU; otherwise report it, with --json: "
             : ", is not available, so a slower way is taken: ") +
        trip["reason"].get<std::string>());
  }
}

}  // namespace

std::vector<std::string> advise(const Json& report) {
  std::vector<std::string> advice;
  const bool has_cuda = !report["cuda"]["devices"].empty();
  const std::string in_container = " In a container, set NVIDIA_DRIVER_CAPABILITIES=all.";
  if (!has_cuda) advice.push_back(about_cuda(report["cuda"]));
  if (report["vulkan"].contains("problem")) {
    advice.emplace_back(
        "Install the Vulkan loader and a Vulkan driver. OpenGL works without them, though its rings then gain "
        "nothing.");
  } else if (has_cuda && !on_cuda_gpu(report["vulkan"])) {
    advice.push_back(
        "Vulkan does not see CUDA's GPU, so every frame is copied through the host. Install NVIDIA's Vulkan driver, "
        "and check VK_DRIVER_FILES." +
        in_container);
  }
  if (report["opengl"].contains("problem")) {
    advice.emplace_back("Install EGL and a driver for it, for OpenGL with no window.");
  } else if (has_cuda && !on_cuda_gpu(report["opengl"])) {
    advice.push_back(
        "EGL does not see CUDA's GPU, so every frame is copied through the host. Install NVIDIA's EGL driver." +
        in_container);
  }
  if (has_cuda && !report["window"].contains("problem") && !on_cuda_gpu(report["window"])) {
    advice.emplace_back(
        "OpenGL windows open on another device than CUDA's, so every frame is copied through the host. On a laptop, "
        "start the program with "
        "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia. WSL and most remote desktops always copy.");
  }
  for (const char* api : {"vulkan", "opengl", "window"}) {
    for (const Json& device : report[api]["devices"]) about_round_trips(api, device, advice);
  }
  return advice;
}

}  // namespace cugfx::info
