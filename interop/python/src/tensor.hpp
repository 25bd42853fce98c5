#pragma once

#include "boundary.hpp"
// Python's header must come first.
#include <nanobind/ndarray.h>

#include <cugfx/event.hpp>
#include <cugfx/internal/tensor_converter.hpp>

namespace cugfx::python {

/// Takes a stream as DLPack numbers it, which is its handle.
inline cudaStream_t stream_of(std::uintptr_t number) { return std::bit_cast<cudaStream_t>(number); }

/// Makes the later work on one stream wait for the work so far on another.
void follow(cudaStream_t follower, cudaStream_t leader);

/// The keywords that say how a tensor stands for a picture.
struct Keywords {
  std::optional<std::string> layout;
  std::optional<std::pair<float, float>> range;
  std::optional<std::string> color_map;
  bool flip;
};

/// Keeps another library's tensor alive for one conversion, and knows when that has finished.
class Tensor {
 public:
  using Array = nb::ndarray<nb::ro>;
  using Convert = std::function<void(const DLTensor&, const detail::TensorOptions&)>;

  /// The tensor is ready on `stream`. Its owner may go on to change it on `owners_stream`.
  Tensor(Array array, std::uintptr_t stream, std::uintptr_t owners_stream);

  /// Calls `convert` for a runner on this device, or on the host if there is none. It waits for the conversion unless
  /// the tensor lies on that device, because streams cannot order anything else with it.
  void lend(std::optional<Device> device, const Keywords& keywords, const Convert& convert);

  [[nodiscard]] bool is_done() const;
  void wait() const;

 private:
  Array array_;
  cudaStream_t stream_;
  cudaStream_t owners_stream_;
  std::optional<Device> device_;
  std::optional<Event> converted_;
};

}  // namespace cugfx::python
