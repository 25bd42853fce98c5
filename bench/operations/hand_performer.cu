// The floor of each operation: the fewest raw calls that do it, on RGBA8 images of as many bytes. It clears no new
// image, changes no parameter and transfers no ownership.

#include <deque>

#include <cugfx/testing/vulkan_resources.hpp>

#include "performer.hpp"
#include "raw_gl.hpp"
#include "raw_vulkan.hpp"

namespace cugfx::bench {

namespace {

__global__ void fill_words(cudaSurfaceObject_t surface) {
  const auto x = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
  const auto y = static_cast<int>((blockIdx.y * blockDim.y) + threadIdx.y);
  surf2Dwrite(uint4{1, 2, 3, 4}, surface, x * 16, y, cudaBoundaryModeZero);
}

class RawGraph {
 public:
  RawGraph(std::span<cudaSurfaceObject_t> surfaces, const Workload& work) {
    const Extent words = words_of(work.image);
    const dim3 grid(static_cast<unsigned>(words.width + 15) / 16, static_cast<unsigned>(words.height + 63) / 64);
    check(cudaGraphCreate(graph_.put(), 0), "create a graph");
    for (cudaSurfaceObject_t& surface : surfaces) {
      void* arguments = &surface;
      const cudaKernelNodeParams launch{reinterpret_cast<void*>(fill_words), grid, {4, 64}, 0, &arguments};
      cudaGraphNode_t node = nullptr;
      for (int pass = 0; pass < work.passes; ++pass) {
        cudaGraphNode_t before = node;
        check(cudaGraphAddKernelNode(&node, graph_.get(), &before, pass == 0 ? 0 : 1, &launch), "add a node");
      }
    }
    check(cudaGraphInstantiate(executable_.put(), graph_.get()), "instantiate a graph");
  }

  void launch(cudaStream_t stream) const { check(cudaGraphLaunch(executable_.get(), stream), "launch a graph"); }

 private:
  detail::CudaOwner<cudaGraph_t, cudaGraphDestroy> graph_;
  detail::CudaOwner<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

/// `Images` makes a workload's images, and has `hand_over(stream, work)`, `surfaces` and `share_buffer`.
template <class Images, class Graphics>
class HandPerformer final : public Performer {
 public:
  explicit HandPerformer(Graphics graphics) : graphics_(std::move(graphics)) {}

  /// Each operation waits by itself.
  void finish() override {}

  Operation create(const ImageDesc& desc) override {
    return [this, desc] { make({desc}); };
  }

  Operation create_buffer(const ImageDesc& desc) override {
    return [this, desc] { Images::share_buffer(graphics_, bytes_of(desc), stream_); };
  }

  Operation import(const ImageDesc& desc) override { return create(desc); }

  Operation resize(const ImageDesc& desc) override {
    return [this, next = desc, images = make({desc})]() mutable {
      next.extent.width ^= 1U;
      images = make({next});
    };
  }

  Operation map(const Workload& work) override {
    return [this, images = make(work)] { images->hand_over(stream_, [] {}); };
  }

  Operation frame(const Workload& work) override {
    const auto images = make(work);
    return [this, images, graph = std::make_shared<RawGraph>(images->surfaces, work)] { run(*images, *graph); };
  }

  Operation first_frame(const Workload& work) override {
    return [this, work, images = make(work)] { run(*images, RawGraph(images->surfaces, work)); };
  }

 private:
  std::shared_ptr<Images> make(const Workload& work) { return std::make_shared<Images>(graphics_, work, stream_); }

  void run(Images& images, const RawGraph& graph) {
    images.hand_over(stream_, [&] { graph.launch(stream_); });
  }

  Graphics graphics_;
  Stream stream_{cudaStreamNonBlocking};
};

/// Submits a barrier on each side of CUDA's work, as a renderer that used the images would.
class VulkanTurns {
 public:
  explicit VulkanTurns(testing::VulkanDevice& borrowed) : device(borrowed) {
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_,
                                           VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                         VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
    vk::check(vkAllocateCommandBuffers(device.native(), &info, &barrier_), "allocate a command buffer");
    vk::check(vkBeginCommandBuffer(barrier_, &begin), "begin a command buffer");
    testing::record_barrier(barrier_);
    vk::check(vkEndCommandBuffer(barrier_), "end a command buffer");
  }

  void take_turn(cudaStream_t stream, const std::function<void()>& work) {
    of_graphics_.submit(device.queue(), barrier_, ++value_);
    of_graphics_.wait_on(stream, value_);
    work();
    of_cuda_.signal_on(stream, ++value_);
    of_graphics_.submit(device.queue(), barrier_, value_, &of_cuda_);
    of_graphics_.wait_on_host(value_);
  }

  testing::VulkanDevice& device;

 private:
  vk::Owned<VkCommandPool> pool_ = make_command_pool(device);
  VkCommandBuffer barrier_{};
  RawTimeline of_graphics_{device.native()};
  RawTimeline of_cuda_{device.native()};
  std::uint64_t value_ = 0;
};

struct VulkanImages {
  VulkanImages(VulkanTurns& shared, const Workload& work, cudaStream_t /*stream*/) : turns(shared) {
    for (int each = 0; each < work.images; ++each)
      surfaces.push_back(images.emplace_back(turns.device, words_of(work.image)).surface());
    turns.device.wait_idle();
  }

  static void share_buffer(const VulkanTurns& shared, std::size_t bytes, cudaStream_t /*stream*/) {
    share_raw_buffer(shared.device, bytes);
  }

  void hand_over(cudaStream_t stream, const std::function<void()>& work) const { turns.take_turn(stream, work); }

  VulkanTurns& turns;
  std::deque<RawSharedImage> images;
  std::vector<cudaSurfaceObject_t> surfaces;
};

struct GlImages {
  GlImages(std::nullptr_t /*graphics*/, const Workload& work, cudaStream_t stream) {
    for (int each = 0; each < work.images; ++each)
      registrations.push_back(textures.emplace_back(words_of(work.image)).registration.get());
    hand_over(stream, [this] {
      for (RawTexture& texture : textures) surfaces.push_back(texture.mapped_surface());
    });
  }

  static void share_buffer(std::nullptr_t /*graphics*/, std::size_t bytes, cudaStream_t stream) {
    GLuint buffer = 0;
    cudaGraphicsResource_t registration = nullptr;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, static_cast<GLsizeiptr>(bytes), nullptr, GL_DYNAMIC_COPY);
    check(cudaGraphicsGLRegisterBuffer(&registration, buffer, cudaGraphicsRegisterFlagsNone), "register a buffer");
    check(cudaGraphicsMapResources(1, &registration, stream), "map");
    check(cudaGraphicsUnmapResources(1, &registration, stream), "unmap");
    check(cudaGraphicsUnregisterResource(registration), "unregister a buffer");
    glDeleteBuffers(1, &buffer);
  }

  void hand_over(cudaStream_t stream, const std::function<void()>& work) {
    const auto count = static_cast<int>(registrations.size());
    check(cudaGraphicsMapResources(count, registrations.data(), stream), "map");
    work();
    check(cudaGraphicsUnmapResources(count, registrations.data(), stream), "unmap");
    check(cudaStreamSynchronize(stream), "finish a frame");
  }

  std::deque<RawTexture> textures;
  std::vector<cudaGraphicsResource_t> registrations;
  std::vector<cudaSurfaceObject_t> surfaces;
};

}  // namespace

std::unique_ptr<Performer> by_hand(testing::VulkanDevice& device) {
  return std::make_unique<HandPerformer<VulkanImages, VulkanTurns>>(VulkanTurns(device));
}

std::unique_ptr<Performer> by_hand_on_gl() {
  return std::make_unique<HandPerformer<GlImages, std::nullptr_t>>(nullptr);
}

}  // namespace cugfx::bench
