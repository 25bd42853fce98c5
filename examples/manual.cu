// The manual's fragments that no whole example has. The build compiles them, and a test compares the pages with them.

#include <iostream>

#include <cugfx/gl.hpp>
#include <cugfx/kernels.hpp>
#include <cugfx/loaded_kernel.hpp>
#include <cugfx/testing/headless.hpp>
#include <cugfx/vulkan_engine.hpp>

// clang-format off
// NOLINTBEGIN(misc-use-internal-linkage, misc-const-correctness, *-cast, *-parentheses)
namespace manual {

struct Shade {
  template <class Input>
  __host__ __device__ float operator()(int x, int y, Input /*input*/) const { return static_cast<float>(x + y); }
};
struct Atmosphere {
  __host__ __device__ float3 operator()(int /*x*/, int /*y*/, int /*face*/, float3 sun) const { return sun; }
};
struct Vertex { float3 position; };
struct Node { Node* next; };

}  // namespace manual

using manual::Node;
template <>
inline constexpr bool cugfx::has_context_pointers<Node> = true;

namespace manual {

__global__ void shade(cudaTextureObject_t texture);
__global__ void simulate(cugfx::View2D<float> heat);
__global__ void deposit(cugfx::View2D<float> heat, float gain);
__global__ void denoise(cudaSurfaceObject_t color, cudaTextureObject_t depth);
void draw(unsigned texture);
void record(VkCommandBuffer commands, const cugfx::vk::Barriers& barriers);
void submit(VkCommandBuffer commands, VkSemaphore semaphore, std::uint64_t value);

bool window_is_open();
float seconds();

void first_example(unsigned texture) {
  cugfx::gl::Context gfx;                      // borrows the current OpenGL context
  auto image = gfx.register_texture(texture);  // a texture of yours
  auto waves = [] __host__ __device__(int x, int y, float t) { return float3{sinf(t + float(x + y) / 50), 1, .5f}; };
  cugfx::Graph frame;                          // the frame's kernels, recorded once
  auto time = frame.param(0.0f);
  frame.for_each_pixel(image, waves, time);
  while (window_is_open()) {
    time.set(seconds());
    gfx.run(frame);                            // whatever OpenGL draws next sees the result
    draw(texture);
  }
}

void editing(cugfx::Graph& frame, const cugfx::Image& image, const cugfx::Param<float>& time) {
  cugfx::LoadedKernel<cudaSurfaceObject_t, float> paint(cugfx::read_code("paint.ptx"), "paint");
  frame.kernel(paint, cugfx::Cover{image, {16, 16}}, image.surface(), time);
  paint.replace(cugfx::read_code("paint.ptx"));  // after the file has been edited
}

void arrays(const cugfx::Buffer<std::byte>& texels, dim3 grid, dim3 block) {
  cugfx::Array sky({.kind = cugfx::ArrayKind::cube, .extent = {512, 512}, .texel = cugfx::Format::rgba16_float});
  cugfx::Immediate().copy(sky.face(cudaGraphicsCubeFacePositiveY), texels);
  cugfx::Texture texture(sky);
  shade<<<grid, block>>>(texture);  // converts to cudaTextureObject_t

  auto curve = cugfx::make_texture(std::vector<float>{0, 0.2f, 1});  // 1D; give an extent for 2D
}

void buffers(cudaStream_t stream, std::vector<float>& host_vector) {
  cugfx::Buffer3D<float> field({256, 256, 64}, {.name = "field"});
  cugfx::Immediate now(stream);
  now.fill(field.slice({8, 8, 0}, {16, 16, 64}), 1.0f);
  now.copy(host_vector, field);
}

void own_launches(cugfx::Context& gfx, const cugfx::Graph& frame, const cugfx::Buffer2D<float>& heat, cudaStream_t stream,
                  dim3 grid, dim3 block) {
  simulate<<<grid, block, 0, stream>>>(heat.view());
  gfx.run(frame, stream);  // follows the launch, and precedes whatever you queue next
}

__global__ void trace(cugfx::SurfaceView image, const Node* scene);

void asking_why(cugfx::Context& gfx, const cugfx::Graph& frame) {
  const cugfx::RunInfo info = gfx.run(frame);
  if (info.executor != cugfx::Executor::in_queue) std::cout << info.reason << '\n';
}

void pointers(cugfx::Context& gfx, cugfx::Graph& frame, const cugfx::Image& image, std::size_t count) {
  Node* nodes = nullptr;
  cugfx::check(gfx.allocate(&nodes, count * sizeof(Node)), "allocate the scene");  // was cudaMalloc
  frame.kernel(trace, cugfx::Cover{image, {16, 16}}, image, nodes);
}

void imports(cugfx::vk::Context& gfx, VkImage image, const VkImageCreateInfo& create_info, VkImageLayout resting_layout,
             VkBuffer buffer, const VkBufferCreateInfo& buffer_info, VkDeviceMemory block, VkDeviceSize block_size,
             VkDeviceSize offset) {
  auto depth = gfx.import_image({.image = image, .info = create_info, .layout = resting_layout});  // staged
  auto mesh = gfx.import_buffer<Vertex>({.buffer = buffer, .info = buffer_info, .memory = {block, block_size, offset}});
}

void mapping(cugfx::Context& gfx, const cugfx::Image& color, const cugfx::Image& depth, cudaStream_t stream, dim3 grid,
             dim3 block) {
  {
    auto mapped = gfx.map({color, {depth, cugfx::Access::read_only}}, stream);  // one hand-over for the set
    denoise<<<grid, block, 0, stream>>>(mapped.surface(color), mapped.texture(depth));
  }  // handed back, on exceptions too
}

void engine(VkInstance instance, VkPhysicalDevice physical_device, VkDevice device, VkImage image,
            const VkImageCreateInfo& image_info, const cugfx::vk::MemoryPlace& place, VkSemaphore semaphore,
            const cugfx::vk::ResourceState& before, const cugfx::vk::ResourceState& after, VkCommandBuffer first,
            VkCommandBuffer second, const cugfx::Graph& graph, std::uint64_t n) {
  cugfx::vk::EngineContext gfx{{.instance = instance, .physical_device = physical_device, .device = device}};
  auto color = gfx.import_image({.image = image, .info = image_info, .memory = place});
  auto rendered = gfx.import_timeline(semaphore);  // exportable; or create_timeline()
  auto computed = gfx.create_timeline();
  auto handover = gfx.hand_over({{color, before, after}});  // layout, stages, access and queue family on each side

  // Each frame:
  record(first, handover.release());  // the arguments of vkCmdPipelineBarrier
  submit(first, /* signal */ rendered.native(), n);
  handover.run(graph, {rendered, n}, {computed, n});
  record(second, handover.acquire());
  submit(second, /* wait */ computed.native(), n);
}

void shapes(cugfx::gl::Context& gfx, cugfx::Graph& frame, float3 sun) {
  auto sky = gfx.create_image({.extent = {512, 512}, .format = cugfx::Format::rg11b10_float,
                               .kind = cugfx::ArrayKind::cube, .levels = cugfx::all_levels});
  frame.for_each_texel(sky, Atmosphere{}, sun);  // (x, y, face)
  cugfx::kernels::generate_mips(frame, sky);
}

void graphs(cugfx::Context& gfx, const cugfx::Image& image, const cugfx::Launch& size) {
  auto heat = gfx.working_buffer<float, 2>({512, 512});
  cugfx::Graph frame;
  auto gain = frame.param(1.0f);
  frame.fill(heat, 0.0f);
  frame.kernel(deposit, {.grid = 64, .block = 256}, heat, gain);
  frame.for_each_pixel(image, Shade{}, heat);

  gain.set(2.0f);
  gfx.run(frame);

  frame.kernel(deposit, size, heat, gain).on_host([](cugfx::View2D<float> cells, float by) { cells(0, 0) += by; });
}

void ready_made(cugfx::Graph& frame, const cugfx::Image& hdr, const cugfx::Image& shown, const float* tensor,
                std::size_t count, const cugfx::Param<float>& exposure) {
  using namespace cugfx::kernels;
  to_image(frame, hdr, std::span<const float>(tensor, count), {.channels = 3, .order = Order::chw});
  tone_map(frame, shown, hdr, ToneCurve::aces, exposure);
}

void rings(cugfx::gl::Context& gfx, cugfx::Graph& frame, int w, int h, const cugfx::Param<float>& time) {
  cugfx::Ring ring(3, [&] { return gfx.create_image({.extent = {w, h}}); });
  frame.for_each_pixel(ring.next(), Shade{}, time);  // recorded once

  gfx.run(frame);
  ring.advance();
  draw(ring.current().native());  // or the descriptor set for ring.index()
}

void without_googletest(const cugfx::Graph& frame, const cugfx::ImageDesc& desc) {
  const cugfx::testing::Watchdog watchdog(std::chrono::seconds(30));
  cugfx::testing::HeadlessVulkan gfx;
  const auto image = gfx.create_image(desc);
  gfx.run(frame);
  const auto result = cugfx::testing::compare(gfx.read_back(image), "expected.png", {.tolerance = 2.0f / 255});
  if (!result) throw std::runtime_error(result.message);
}

}  // namespace manual
// NOLINTEND(misc-use-internal-linkage, misc-const-correctness, *-cast, *-parentheses)
// clang-format on
