#pragma once

// Converts between DLPack tensors and images, for the C interface and for Python.

#include <dlpack/dlpack.h>

#include <cugfx/kernels.hpp>
#include <cugfx/runner.hpp>

namespace cugfx::detail {

/// DLPack has had this code for `bool` since version 0.8, which is newer than Debian's header.
inline constexpr std::uint8_t dlpack_bool = 6;

struct TensorOptions {
  /// The order of a tensor's three axes. If none is given, a shape that allows both is refused.
  std::optional<kernels::Order> order{};
  /// If set, `order` only settles a shape that allows both. A tensor with two axes may then be one row of pixels too.
  bool order_is_a_hint = false;
  bool flip = false;
  kernels::Transfer transfer{};
  kernels::ValueRange range{};
  kernels::ColorMap color_map{};
  cudaStream_t stream = cudaStreamLegacy;
};

/// Gives the width and height of the picture in a tensor, which must not be empty.
Extent picture_size(const DLTensor& tensor, const TensorOptions& options);

/// Serves one image and one runner. It keeps its graphs, so that only the first call of each kind builds one.
class TensorConverter {
 public:
  /// Queues the conversion on the options' stream, and stretches a tensor that has another size than the image.
  void draw(Runner& runner, const Image& image, const DLTensor& tensor, const TensorOptions& options);
  /// Does the reverse, for a tensor of the image's size. It may wait if the tensor lies in host memory.
  void read(Runner& runner, const Image& image, const DLTensor& tensor, const TensorOptions& options);

 private:
  template <bool Writable>
  struct Conversion {
    Graph graph{"a tensor's conversion"};
    Param<kernels::StridedMemory<Writable>> tensor;
    /// This is set if the tensors are stretched.
    std::optional<Extent> size;
  };

  template <bool Writable>
  void convert(Runner& runner, const Image& image, const DLTensor& tensor, const TensorOptions& options,
               std::optional<Conversion<Writable>>& conversion);
  std::byte* stage(Runner& runner, std::size_t bytes, cudaStream_t stream);

  std::optional<Conversion<false>> drawing_;
  std::optional<Conversion<true>> reading_;
  /// Tensors in host memory pass through this.
  Buffer<std::byte> staging_;
  std::optional<cudaStream_t> staged_on_;
};

}  // namespace cugfx::detail
