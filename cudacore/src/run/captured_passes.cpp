#include <bit>
#include <cstring>
#include <set>

#include <cugfx/detail/arguments.hpp>
#include <cugfx/detail/builtin_passes.hpp>
#include <cugfx/internal/captured_passes.hpp>
#include <cugfx/internal/cuda_support.hpp>
#include <cugfx/internal/runner_state.hpp>

#include "code/kernel_registry.hpp"
#include "cuda/capture.hpp"
#include "cuda/driver.hpp"
#include "passes/fills_and_copies.hpp"

namespace cugfx::detail {

namespace {

using Word = std::uint64_t;
using Converted = std::expected<std::shared_ptr<PassData>, std::string>;

template <class Change>
void change_word(void* place, const Change& change) {
  Word word = 0;
  std::memcpy(&word, place, sizeof word);
  word = change(word);
  std::memcpy(place, &word, sizeof word);
}

/// Describes a captured launch. Its `func` is the application's kernel, or null if cugfx does not have the code.
cudaKernelNodeParams launch_of(cudaGraphNode_t node) {
  cudaKernelNodeParams launch{};
  ignore(cudaGraphKernelNodeGetParams(node, &launch));
  if (find_device_code(launch.func)) return launch;
  // The runtime does not promise to give the address that the kernel was launched by. The driver knows its name.
  CUDA_KERNEL_NODE_PARAMS native{};
  const char* name = nullptr;
  if (driver().get_launch(node, &native) != CUDA_SUCCESS ||
      driver().get_kernel_name(&name, native.func) != CUDA_SUCCESS)
    return {};
  for (const void* kernel : kernels_named(name)) {
    cudaFunction_t function = nullptr;
    ignore(cudaGetFuncBySymbol(&function, kernel));
    if (function != native.func) continue;
    return {const_cast<void*>(kernel),
            {native.gridDimX, native.gridDimY, native.gridDimZ},
            {native.blockDimX, native.blockDimY, native.blockDimZ},
            native.sharedMemBytes,
            native.kernelParams,
            native.extra};
  }
  return {};
}

/// Gives the nodes in an order in which each follows all that it depends on.
std::vector<cudaGraphNode_t> in_order(cudaGraph_t graph, std::string_view name) {
  std::vector<cudaGraphNode_t> waiting = nodes_of(graph, name);
  std::vector<cudaGraphNode_t> ordered;
  std::set<cudaGraphNode_t> placed;
  const auto place_if_ready = [&](cudaGraphNode_t node) {
    std::size_t count = 0;
    check(cudaGraphNodeGetDependencies(node, nullptr, nullptr, &count), "list the captured work", name);
    std::vector<cudaGraphNode_t> earlier(count);
    std::vector<cudaGraphEdgeData> edges(count);
    if (count != 0)
      check(cudaGraphNodeGetDependencies(node, earlier.data(), edges.data(), &count), "list the captured work", name);
    if (!std::ranges::all_of(earlier, [&](cudaGraphNode_t each) { return placed.contains(each); })) return false;
    placed.insert(node);
    ordered.push_back(node);
    return true;
  };
  while (!waiting.empty()) std::erase_if(waiting, place_if_ready);
  return ordered;
}

bool may_keep_an_address(cudaGraphNode_t node, int architecture) {
  const cudaGraphNodeType type = type_of(node);
  if (type == cudaGraphNodeTypeKernel) return may_store_an_argument(launch_of(node).func, architecture);
  if (type != cudaGraphNodeTypeMemcpy) return type != cudaGraphNodeTypeMemset && type != cudaGraphNodeTypeEmpty;
  // The capture's function may have put addresses in host memory.
  cudaMemcpy3DParms copy{};
  ignore(cudaGraphMemcpyNodeGetParams(node, &copy));
  return memory_type_at(copy.srcPtr.ptr) != cudaMemoryTypeDevice;
}

bool is_buffer_in_sight(const Use& use) {
  return !use.target.resource()->description().format && !use.target.resource()->address_taken();
}

class Converter {
 public:
  Converter(const PassData& capture, const Heap& heap, int architecture)
      : capture_(capture), heap_(heap), architecture_(architecture) {}

  /// Gives null for a node that does nothing.
  [[nodiscard]] Converted convert(cudaGraphNode_t node) const {
    const cudaGraphNodeType type = type_of(node, capture_.name);
    if (type == cudaGraphNodeTypeEmpty) return nullptr;
    if (type == cudaGraphNodeTypeKernel) return convert_launch(node);
    if (type == cudaGraphNodeTypeMemset) return convert_fill(node);
    if (type == cudaGraphNodeTypeMemcpy) return convert_copy(node);
    return obstacle("it queues something other than launches, fills and copies, such as a host function");
  }

 private:
  [[nodiscard]] AddressKind locate(Word address) const {
    if (heap_.shares(address)) return AddressKind::heap;
    const bool declared = std::ranges::any_of(capture_.uses, [&](const Use& use) {
      const Resource& resource = *use.target.resource();
      return !resource.description().format && !resource.empty() && lies_in(resource, address);
    });
    return declared ? AddressKind::argument : AddressKind::elsewhere;
  }

  [[nodiscard]] bool reaches(const Region& region) const {
    const auto first = std::bit_cast<Word>(region.data);
    const Extent& size = region.extent;
    const Word end = first + size.width + ((size.height - 1) * region.pitch) + ((size.depth - 1) * region.slice_pitch);
    return locate(first) != AddressKind::elsewhere && locate(end) != AddressKind::elsewhere;
  }

  /// The types of a captured kernel's parameters are unknown, so the capture's own arguments speak for them.
  [[nodiscard]] Elements declared_elements() const {
    const auto hides = [](const Argument& argument) { return argument.elements == Elements::unknown; };
    const bool linked = std::ranges::contains(capture_.arguments, Elements::linked, &Argument::elements);
    return linked && std::ranges::none_of(capture_.arguments, hides) ? Elements::linked : Elements::unknown;
  }

  [[nodiscard]] Argument captured_argument(const void* value, const KernelParameter& parameter) const {
    const auto* first = static_cast<const std::byte*>(value);
    const auto bytes = std::make_shared<std::vector<std::byte>>(first, first + parameter.size);
    for (std::size_t at = 0; at + sizeof(Word) <= bytes->size(); at += sizeof(Word))
      change_word(&(*bytes)[at], [](Word word) { return is_tagged_handle(word) ? word ^ handle_tag : word; });
    const bool holds_word = parameter.size >= sizeof(Word);
    Argument argument = stored_argument({bytes, bytes->data()}, parameter.size, parameter.alignment(),
                                        holds_word ? "a captured argument" : "");
    if (holds_word) argument.elements = declared_elements();
    return argument;
  }

  [[nodiscard]] Converted convert_launch(cudaGraphNode_t node) const {
    const cudaKernelNodeParams launch = launch_of(node);
    if (launch.func == nullptr || launch.extra != nullptr)
      return obstacle("it launches a kernel whose code cugfx does not have, as closed libraries such as cuFFT do");
    cudaLaunchAttributeValue cooperative{};
    cudaLaunchAttributeValue cluster{};
    check(cudaGraphKernelNodeGetAttribute(node, cudaLaunchAttributeCooperative, &cooperative), "query a launch",
          capture_.name);
    // A GPU that has no clusters refuses this query.
    ignore(cudaGraphKernelNodeGetAttribute(node, cudaLaunchAttributeClusterDimension, &cluster));
    if (cooperative.cooperative != 0 || cluster.clusterDim.x * cluster.clusterDim.y * cluster.clusterDim.z > 1)
      return obstacle("it makes a cooperative launch, or one with thread block clusters");

    auto pass = make_kernel_pass(Launch{launch.gridDim, launch.blockDim, launch.sharedMemBytes});
    pass->kernel = launch.func;
    for (const KernelParameter& parameter : kernel_parameters(launch.func, capture_.name))
      pass->add(captured_argument(launch.kernelParams[pass->arguments.size()], parameter));
    return stays_within_arguments(*pass, architecture_)
        .and_then([&] {
          return holds_only_reachable_addresses(*pass, launch.kernelParams, architecture_,
                                                [this](Word address) { return locate(address); });
        })
        .transform([&] { return pass; });
  }

  [[nodiscard]] Converted convert_fill(cudaGraphNode_t node) const {
    cudaMemsetParams fill{};
    check(cudaGraphMemsetNodeGetParams(node, &fill), "query a fill", capture_.name);
    const Region bytes{static_cast<std::byte*>(fill.dst),
                       {fill.width * fill.elementSize, fill.height},
                       1,
                       fill.pitch,
                       fill.pitch * fill.height};
    if (!reaches(bytes)) return obstacle("it fills memory that the queue cannot reach", remedy);
    return make_fill_pass(bytes, std::as_bytes(std::span(&fill.value, 1)).first(fill.elementSize));
  }

  [[nodiscard]] Converted convert_copy(cudaGraphNode_t node) const {
    cudaMemcpy3DParms copy{};
    check(cudaGraphMemcpyNodeGetParams(node, &copy), "query a copy", capture_.name);
    const auto side = [&](const cudaPitchedPtr& memory, const cudaPos& at) {
      const Word first = std::bit_cast<Word>(memory.ptr) + at.x + (memory.pitch * (at.y + (memory.ysize * at.z)));
      return Region{std::bit_cast<std::byte*>(first),
                    {copy.extent.width, copy.extent.height, copy.extent.depth},
                    1,
                    memory.pitch,
                    memory.pitch * memory.ysize};
    };
    const Region to = side(copy.dstPtr, copy.dstPos);
    const Region from = side(copy.srcPtr, copy.srcPos);
    if (copy.dstArray != nullptr || copy.srcArray != nullptr || !reaches(to) || !reaches(from))
      return obstacle("it copies to or from memory that the queue cannot reach", remedy);
    return make_copy_pass(to, from);
  }

  static constexpr std::string_view remedy =
      "; pass a buffer, take the memory from the context's `allocate`, or record a `copy` for the host's";

  const PassData& capture_;
  const Heap& heap_;
  int architecture_;
};

}  // namespace

void note_addresses_kept(const PassData& pass) {
  for (const Use& use : pass.uses) {
    if (is_buffer_in_sight(use)) use.target.resource()->note_address_taken();
  }
}

void note_addresses_kept(const PassData& pass, cudaGraph_t work, int architecture) {
  const auto may_keep = [&](cudaGraphNode_t node) { return may_keep_an_address(node, architecture); };
  if (std::ranges::any_of(pass.uses, is_buffer_in_sight) && std::ranges::any_of(nodes_of(work, pass.name), may_keep))
    note_addresses_kept(pass);
}

GraphOwner capture_pass(BoundPass& pass, Heap& heap, ScratchMemory& scratch) {
  const PassData& data = pass.data();
  const bool has_nothing_to_do =
      pass.idle() || std::ranges::any_of(data.uses, [](const Use& use) { return use.target.empty(); });
  const TraceRange range(data.name);
  scratch.clear();
  const auto allocate = [&](std::size_t bytes) {
    return scratch.emplace_back(heap.allocate(std::max<std::size_t>(bytes, 1))).get();
  };
  return capture_work(data.name, has_nothing_to_do, allocate, [&](cudaStream_t stream) {
    if (!pass.idle()) data.enqueue(stream, pass.arguments());
  });
}

std::expected<Passes, std::string> passes_of_capture(BoundPass& pass, Heap& heap, ScratchMemory& scratch,
                                                     int architecture) {
  const PassData& data = pass.data();
  for (std::size_t index = 0; index < data.arguments.size() && !pass.idle(); ++index) {
    const Argument& argument = data.arguments[index];
    if (argument.handle_offset) {
      change_word(static_cast<std::byte*>(pass.arguments()[index]) + *argument.handle_offset,
                  [](Word handle) { return handle | handle_tag; });
    } else if (argument.use && !argument.use->target.empty() && !has_one_address(*argument.use->target.resource())) {
      return obstacle("captured work needs '", argument.use->target.name(),
                      "' to have one address in both APIs, which takes a buffer that cugfx allocated, and "
                      "bufferDeviceAddressCaptureReplay among the context's `features`");
    }
  }
  const GraphOwner graph = capture_pass(pass, heap, scratch);
  const Converter converter(data, heap, architecture);
  Passes passes;
  for (cudaGraphNode_t node : in_order(graph.get(), data.name)) {
    Converted converted = converter.convert(node);
    if (!converted) return std::unexpected(std::move(converted).error());
    if (*converted) passes.emplace_back(*std::move(converted))->name = data.name;
  }
  return passes;
}

}  // namespace cugfx::detail
