#include "base/host_memory.hpp"

#include <cugfx/internal/cuda_support.hpp>
#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/resource.hpp>

namespace cugfx::kernels {

bool is_out_of_reach(const void* memory, const Handle& image) {
  const std::optional<Device> device = image.resource()->source().device();
  if (!device || memory == nullptr) return false;
  const DeviceScope scope(device);
  return detail::memory_type_at(memory) == cudaMemoryTypeUnregistered &&
         device->attribute(cudaDevAttrPageableMemoryAccess) == 0;
}

void require_within_reach(const void* memory, const Handle& image) {
  if (!is_out_of_reach(memory, image)) return;
  detail::fail(
      ErrorCode::unreachable_memory, image.name(),
      "its parameter points to ordinary host memory; pin that memory, or give it as a span that is not a parameter");
}

template <bool Writable>
Pass<> with_reachable(Commands& commands, const LinearMemory<Writable>& memory, const Image& image,
                      const std::function<Pass<>(const LinearMemory<Writable>&)>& record) {
  if (!memory.is_fixed_span() || !is_out_of_reach(memory.foreign().data(), image)) return record(memory);
  const std::span bytes(const_cast<std::byte*>(memory.foreign().data()), memory.foreign().size());
  const DeviceScope scope(image.resource()->source().device());
  const Buffer<std::byte> copy(bytes.size(), {.name = "a copy of host memory"});
  // Even memory that is only written goes up first, so that its padding comes back as it was.
  commands.copy(copy, bytes);
  const Pass<> pass = record({copy, memory.element()});
  if (Writable) commands.copy(bytes, copy);
  return pass;
}

template Pass<> with_reachable(Commands&, const Input&, const Image&, const std::function<Pass<>(const Input&)>&);
template Pass<> with_reachable(Commands&, const Output&, const Image&, const std::function<Pass<>(const Output&)>&);

}  // namespace cugfx::kernels
