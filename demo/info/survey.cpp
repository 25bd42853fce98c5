#include <cmath>
#include <iomanip>
#include <sstream>

#include <cugfx/internal/window.hpp>
#include <cugfx/testing/headless.hpp>

#include "frame_time.hpp"
#include "report.hpp"
#include "round_trip.hpp"

namespace cugfx::info {

namespace {

Json uuid_text(const std::optional<Uuid>& uuid) {
  if (!uuid) return nullptr;
  std::ostringstream text;
  for (const unsigned byte : *uuid) text << std::hex << std::setw(2) << std::setfill('0') << byte;
  return text.str();
}

Json survey_cuda() {
  const std::optional<Version> driver = driver_version();
  Json cuda{{"driver", driver ? Json(to_string(*driver)) : Json()},
            {"runtime", to_string(runtime_version())},
            {"devices", Json::array()}};
  try {
    Device::current();
  } catch (const Error& error) {
    cuda["problem"] = error.what();
  }
  for (const Device device : Device::all()) {
    const cudaDeviceProp properties = device.properties();
    cuda["devices"].push_back({{"name", device.name()},
                               {"uuid", uuid_text(device.uuid())},
                               {"architecture", "sm_" + std::to_string((properties.major * 10) + properties.minor)}});
  }
  return cuda;
}

struct Way {
  const char* route;
  Sharing sharing;
  Executor executor = Executor::cuda_graph;
  std::size_t slots = 1;
};

/// `open(executor)` makes a context on the device. `graphics` is that device, or nothing for the current GL context.
template <class Open, class... Graphics>
Json survey_device(std::initializer_list<Way> own_ways, const Open& open, Graphics&... graphics) {
  const auto named = open(Executor::host);
  const std::optional<Uuid> uuid = named.graphics_device_uuid();
  const std::optional<Device> same = uuid ? Device::with_uuid(*uuid) : std::nullopt;
  Json device{{"name", named.graphics_device_name()},
              {"uuid", uuid_text(uuid)},
              {"cuda_device", same ? Json(same->ordinal()) : Json()},
              {"round_trips", Json::array()}};
  std::vector<Way> ways(own_ways);
  ways.insert(ways.end(), {{"external", {.route = Route::external}},
                           {"external, ring of 3", {.route = Route::external}, Executor::cuda_graph, 3},
                           {"staged on the GPU", {.route = Route::staged}},
                           {"staged through the host", {.through_host = true}},
                           {"staged through the host", {.through_host = true}, Executor::host}});
  for (const auto& [route, sharing, executor, slots] : ways) {
    std::string result = "unavailable";
    std::string reason;
    Json frame_us;
    try {
      auto gfx = open(executor);
      const Image image = gfx.create_image({.extent = {67, 33}, .name = "probe"}, sharing);
      reason = gfx.route(image).through_host && !sharing.through_host
                   ? "it needs graphics and CUDA on one GPU, with the sharing extensions"
                   : round_trip(gfx, image,
                                {[&](auto texels) { testing::upload(graphics..., image, texels); },
                                 [&] { return testing::read_back(graphics..., image); }});
      if (reason.empty()) {
        frame_us = std::lround(time_frames(graphics..., gfx, {sharing, slots}));
        result = "ok";
      }
    } catch (const std::exception& error) {
      const auto* known = dynamic_cast<const Error*>(&error);
      if (known == nullptr ||
          (known->code() != ErrorCode::unsupported_route && known->code() != ErrorCode::no_cuda_device))
        result = "failed";
      reason = error.what();
    }
    device["round_trips"].push_back({{"route", route},
                                     {"executor", to_string(executor)},
                                     {"result", result},
                                     {"reason", reason},
                                     {"frame_us", frame_us}});
  }
  return device;
}

Json survey_current_gl() {
  return survey_device({{"registered", {.route = Route::registered}}},
                       [&](Executor executor) { return gl::Context(gl::Loader(), {.executor = executor, .log = {}}); });
}

Json survey_egl(std::size_t index) {
  const testing::GlDevice device({.debug = false, .index = index});
  return survey_current_gl();
}

Json survey_vulkan(std::size_t index) {
  testing::VulkanDevice device(testing::VulkanDeviceOptions{.validation = false, .index = index});
  const auto open = [&](Executor executor) {
    vk::ContextDesc desc = device.context_desc(executor);
    desc.log = {};
    return vk::Context(desc);
  };
  return survey_device({{"external", {.route = Route::external}, Executor::in_queue}}, open, device);
}

/// Asks for one device after another, until there is none or the API itself fails.
Json survey_each(Json (*survey_one)(std::size_t)) {
  constexpr std::size_t most_devices = 16;
  Json api{{"devices", Json::array()}};
  for (std::size_t index = 0; index < most_devices; ++index) {
    const Json device = isolated([&]() -> Json {
      try {
        return survey_one(index);
      } catch (const Error& error) {
        if (error.code() == ErrorCode::out_of_range) return nullptr;
        throw;
      }
    });
    if (device.is_null()) break;
    // Two alike are a fault of the API's, not of a device.
    if (index == 1 && device.contains("problem") && device == api["devices"][0]) return device;
    api["devices"].push_back(device);
  }
  if (api["devices"].empty()) api["problem"] = "it has no devices";
  return api;
}

/// The GPU that an ordinary OpenGL window gets, which on a laptop is often not the one that CUDA has.
Json survey_window() {
  const detail::Window window(
      {.title = "cugfx-info", .size = {16, 16}, .visible = false, .remedy = "only programs with a window need one"});
  return {{"devices", Json::array({survey_current_gl()})}};
}

}  // namespace

Json survey() {
  Json report{{"cuda", isolated(survey_cuda)},
              {"vulkan", survey_each(survey_vulkan)},
              {"opengl", survey_each(survey_egl)},
              {"window", isolated(survey_window)}};
  for (Json& part : report) part.emplace("devices", Json::array());
  return report;
}

}  // namespace cugfx::info
