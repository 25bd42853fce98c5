#include <algorithm>
#include <set>

#include <cugfx/detail/chain.cuh>
#include <cugfx/internal/description.hpp>

#include "run/cuda_graph/param_block.hpp"

namespace cugfx::detail {

namespace {

using Chunk = ParamBlock::Chunk;

/// Updating this many nodes costs the host no more than a root kernel costs the GPU.
constexpr std::ptrdiff_t most_passes_updated_directly = 2;

__global__ void publish(Chunk* destination, const __grid_constant__ Chunk chunk) {
  await_predecessors();
  reinterpret_cast<uint4*>(destination)[threadIdx.x] = reinterpret_cast<const uint4*>(&chunk)[threadIdx.x];
}

bool has_live_argument(const BoundPass& pass) { return std::ranges::any_of(pass.data().arguments, &Argument::live); }

}  // namespace

ParamBlock::ParamBlock(std::span<BoundPass> passes, SpareMemory& spare) {
  if (std::ranges::count_if(passes, has_live_argument) <= most_passes_updated_directly) return;

  std::set<const ParamState*> params;
  for (const BoundPass& pass : passes) {
    for (const Argument& argument : pass.data().arguments) {
      if (argument.live) params.insert(argument.param.get());
    }
  }
  std::size_t size = 0;
  for (const ParamState* param : params) {
    slots_.push_back({param, round_up(size, param->alignment)});
    size = slots_.back().offset + param->size;
  }
  chunks_.resize(ceil_div(size, sizeof(Chunk)));
  changed_.resize(chunks_.size());
  memory_ = spare.take(chunks_.size() * sizeof(Chunk), "a graph's parameters");

  for (BoundPass& pass : passes) {
    const std::vector<Argument>& arguments = pass.data().arguments;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (!arguments[i].live) continue;
      pass.publish(i, memory_->address(Space::cuda) + slot_of(arguments[i].param.get())->offset);
    }
  }
}

const ParamBlock::Slot* ParamBlock::slot_of(const ParamState* param) const {
  return &*std::ranges::lower_bound(slots_, param, {}, &Slot::param);
}

Footprint ParamBlock::footprint_of_chunk(std::size_t chunk) const {
  return {{this, {chunk * sizeof(Chunk), sizeof(Chunk)}, true}};
}

void ParamBlock::add_reads(const BoundPass& pass, Footprint& footprint) const {
  const std::vector<Argument>& arguments = pass.data().arguments;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!pass.is_published(i)) continue;
    const Slot* slot = slot_of(arguments[i].param.get());
    footprint.push_back({this, {slot->offset, slot->param->size}, false});
  }
}

void ParamBlock::refresh() {
  for (Slot& slot : slots_) {
    if (slot.seen == slot.param->version()) continue;
    slot.seen = slot.param->version();
    std::memcpy(std::as_writable_bytes(std::span(chunks_)).data() + slot.offset, slot.param->bytes, slot.param->size);
    const std::size_t last = (slot.offset + slot.param->size - 1) / sizeof(Chunk);
    for (std::size_t chunk = slot.offset / sizeof(Chunk); chunk <= last; ++chunk) changed_[chunk] = true;
  }
}

cudaKernelNodeParams ParamBlock::node_params(std::size_t chunk) {
  node_destination_ = reinterpret_cast<Chunk*>(memory_->address(Space::cuda)) + chunk;
  node_arguments_ = {static_cast<void*>(&node_destination_), &chunks_[chunk]};
  return {reinterpret_cast<void*>(publish), {1}, {sizeof(Chunk) / sizeof(uint4)}, 0, node_arguments_.data(), nullptr};
}

}  // namespace cugfx::detail
