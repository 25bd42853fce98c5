#pragma once

// The same frames with no cugfx: plain launches on one stream with a wait after each, or plain loops with no GPU.

#include <cuda_runtime_api.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace cugfx::test {

struct Step;

class Reference {
 public:
  using Words = std::span<unsigned>;

  explicit Reference(bool on_gpu);

  /// It is zeroed, and lasts as long as this does.
  Words allocate(std::size_t count);
  /// Sets each of `out` from its old value and the mirrored one of `in`.
  void mix(Words out, Words in, const Step& step) const;
  /// The same with 0 for the old value.
  void replace(Words out, Words in, const Step& step) const;
  void copy(Words out, std::span<const unsigned> in) const;
  void fill(Words out, unsigned value) const { copy(out, std::vector(out.size(), value)); }
  [[nodiscard]] std::vector<unsigned> read(Words in) const;
  /// Says where the words lie. Blocks are numbered in the order that they were allocated.
  [[nodiscard]] std::string describe(Words words) const;

 private:
  bool on_gpu_;
  std::shared_ptr<CUstream_st> stream_;
  std::vector<std::shared_ptr<void>> blocks_;
  std::vector<Words> allocated_;
};

}  // namespace cugfx::test
