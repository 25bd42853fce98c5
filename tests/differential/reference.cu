#include "arithmetic.cuh"
#include "reference.hpp"

namespace cugfx::test {

namespace {

__global__ void mix_words(unsigned* out, std::size_t count, const unsigned* in, std::size_t inputs, Step step) {
  const std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (i < count) out[i] = step(i, count, out[i], in[mirrored(i, inputs)]);
}

}  // namespace

Reference::Reference(bool on_gpu) : on_gpu_(on_gpu) {
  if (!on_gpu) return;
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  stream_ = {stream, cudaStreamDestroy};
}

Reference::Words Reference::allocate(std::size_t count) {
  void* block = nullptr;
  if (on_gpu_) {
    check(cudaMalloc(&block, count * sizeof(unsigned)), "allocate");
    blocks_.emplace_back(block, cudaFree);
  } else {
    block = blocks_.emplace_back(std::malloc(count * sizeof(unsigned)), std::free).get();
  }
  const Words words = allocated_.emplace_back(static_cast<unsigned*>(block), count);
  fill(words, 0);
  return words;
}

std::string Reference::describe(Words words) const {
  const std::less<> before;
  for (std::size_t index = 0; index < allocated_.size(); ++index) {
    const Words block = allocated_[index];
    if (before(words.data(), block.data()) || !before(words.data(), block.data() + block.size())) continue;
    return std::to_string(words.size()) + " words at " + std::to_string(words.data() - block.data()) + " of block " +
           std::to_string(index);
  }
  return "nothing";
}

void Reference::mix(Words out, Words in, const Step& step) const {
  const Step at_once{step.salt, 0};
  if (!on_gpu_) {
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = at_once(i, out.size(), out[i], in[mirrored(i, in.size())]);
    return;
  }
  const auto blocks = static_cast<unsigned>((out.size() + 255) / 256);
  mix_words<<<blocks, 256, 0, stream_.get()>>>(out.data(), out.size(), in.data(), in.size(), at_once);
  check(cudaStreamSynchronize(stream_.get()), "wait");
}

void Reference::replace(Words out, Words in, const Step& step) const {
  fill(out, 0);
  mix(out, in, step);
}

void Reference::copy(Words out, std::span<const unsigned> in) const {
  if (!on_gpu_) {
    std::ranges::copy(in, out.begin());
    return;
  }
  check(cudaMemcpyAsync(out.data(), in.data(), in.size_bytes(), cudaMemcpyDefault, stream_.get()), "copy");
  check(cudaStreamSynchronize(stream_.get()), "wait");
}

std::vector<unsigned> Reference::read(Words in) const {
  std::vector<unsigned> words(in.size());
  copy(words, in);
  return words;
}

}  // namespace cugfx::test
