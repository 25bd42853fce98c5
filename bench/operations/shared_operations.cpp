// The operations on resources that graphics shares.

#include "performer.hpp"
#include "raw_gl.hpp"

namespace cugfx::bench {

namespace {

using Performers = std::vector<std::unique_ptr<Performer>>;

void time_way(const std::string& way, const Performers& performers) {
  const auto time = [&](const std::string& name, auto prepare, const auto& input) {
    std::vector<Operation> interfaces;
    for (const auto& performer : performers) {
      interfaces.emplace_back([&performer, on_gl = way.starts_with("gl"), operation = (*performer.*prepare)(input)] {
        operation();
        performer->finish();
        if (on_gl) glFinish();
      });
    }
    time_line(way, name, interfaces);
  };
  for (const ImageDesc& desc : image_scales()) {
    const std::string name = name_of(desc);
    time("create " + name, &Performer::create, desc);
    time("create " + std::to_string(bytes_of(desc)) + " bytes", &Performer::create_buffer, desc);
    // OpenGL's own textures can only be registered.
    if (way != "gl.external") time("import " + name_of({words_of(desc)}), &Performer::import, desc);
    time("resize " + name, &Performer::resize, desc);
    time("frame " + name, &Performer::frame, Workload{desc});
  }
  const ImageDesc small{{64, 64}};
  for (const int count : {1, 10, 100, 1000}) {
    const std::string name = std::to_string(count) + " passes";
    time("first frame " + name, &Performer::first_frame, Workload{small, 1, count});
    time("frame " + name, &Performer::frame, Workload{small, 1, count});
  }
  for (const int count : {1, 16, 256}) {
    const std::string name = std::to_string(count) + " images";
    time("map " + name, &Performer::map, Workload{small, count});
    if (count > 1) time("frame " + name, &Performer::frame, Workload{small, count});
  }
}

template <class... Where>
Performers beside(std::unique_ptr<Performer> floor, Where&... where) {
  Performers performers;
  performers.push_back(std::move(floor));
  performers.push_back(in_cpp(where...));
#ifdef CUGFX_HAS_PLUGIN
  performers.push_back(through_plugin(where...));
#endif
  return performers;
}

}  // namespace

void time_shared_operations() {
  testing::VulkanDevice vulkan({.validation = false});
  for (const Executor executor : {Executor::in_queue, Executor::cuda_graph})
    time_way("vk." + std::string(to_string(executor)), beside(by_hand(vulkan), vulkan, executor));
  const LoadedDevice gl;
  for (const Route route : {Route::external, Route::registered})
    time_way("gl." + std::string(to_string(route)), beside(by_hand_on_gl(), route));
}

}  // namespace cugfx::bench
