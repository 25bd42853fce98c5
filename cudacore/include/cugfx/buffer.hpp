#pragma once

#include <cugfx/detail/raw_buffer.hpp>
#include <cugfx/slice.hpp>

#ifdef __CUDACC__
#include <cugfx/detail/generate_pass.cuh>
#endif

namespace cugfx {

struct BufferOptions {
  std::string name = "buffer";
  Memory memory = Memory::device;
  /// For the first allocation and its values.
  OptionalStream stream{};
};

/// Owns linear memory of rank 0 to 3. Rows start on 128-byte boundaries. The constructors make plain CUDA
/// allocations; `Runner::working_buffer` suits every executor. Graphs follow every change by themselves.
///
/// The destructor waits for the device, as `cudaFree` does. `free(stream)` does not.
template <class T, int Rank = 1>
class Buffer : public Slice<T, Rank> {
 public:
  /// A null handle, to be assigned to.
  Buffer() = default;
  explicit Buffer(Extent extent, const BufferOptions& options = {}) : Buffer(empty_resource(options)) {
    resize(extent, options.stream);
  }
  Buffer(Extent extent, const T& value, const BufferOptions& options) : Buffer(empty_resource(options)) {
    resize(extent, value, options.stream);
  }
  /// For cugfx's own layers. It is a template so that `Buffer(0)` means an extent.
  explicit Buffer(std::same_as<std::shared_ptr<detail::Resource>> auto resource)
      : Slice<T, Rank>(detail::RawSlice(resource)), owned_(std::move(resource)) {}

  Buffer(Buffer&&) noexcept = default;
  Buffer& operator=(Buffer&&) noexcept = default;

  /// Elements keep their coordinates. New ones are value-initialised, or copies of `value`.
  /// Capacity grows geometrically, and never shrinks unless the memory has to move.
  void resize(Extent extent, OptionalStream stream = {}) {
    // Through an array, because value-initialisation zeroes the padding too.
    const T values[1] = {};
    resize(extent, values[0], stream);
  }
  template <std::convertible_to<T> Given = T>
    requires(std::is_same_v<Given, T> || !std::is_convertible_v<Given, cudaStream_t>)
  void resize(Extent extent, const Given& value, OptionalStream stream = {}) {
    const T& element = static_cast<T>(value);
    detail::resize_buffer(owned(), extent, detail::initial_value(std::as_bytes(std::span(&element, 1))), stream);
  }

#ifdef __CUDACC__
  /// New elements are `generate(index)`, `generate(x, y)` or `generate(x, y, z)`, made where the memory is.
  template <class F>
  void resize_with(Extent extent, const F& generate, OptionalStream stream = {}) {
    const auto initializer = [&](const detail::RawSlice& part) {
      return detail::make_generate_pass(Slice<T, Rank>(part), generate);
    };
    detail::resize_buffer(owned(), extent, detail::InitialValues{initializer}, stream);
  }
#endif

  [[nodiscard]] Extent capacity() const { return detail::capacity_of(*owned_.resource()); }
  void reserve(Extent least_capacity, OptionalStream stream = {}) {
    detail::reserve_buffer(owned(), least_capacity, stream);
  }
  void shrink_to_fit(OptionalStream stream = {}) { detail::shrink_buffer(owned(), stream); }
  /// Leaves no elements, and keeps the memory.
  void clear() { detail::clear_buffer(*owned()); }
  /// Leaves no elements and no memory.
  void free(OptionalStream stream = {}) { detail::free_buffer(owned(), stream); }

 private:
  static std::shared_ptr<detail::Resource> empty_resource(const BufferOptions& options) {
    return detail::make_empty_buffer(detail::cuda_source(options.memory), {Rank, sizeof(T)}, options.name);
  }

  /// An assignment through a `Slice&` points the base at other memory, which is not this buffer's to change.
  const std::shared_ptr<detail::Resource>& owned() {
    static_cast<detail::RawSlice&>(*this) = owned_;
    return owned_.resource();
  }

  detail::RawSlice owned_;
};

/// One element. `make_value` is the short way to make one.
template <class T>
using Value = Buffer<T, 0>;
template <class T>
using Buffer2D = Buffer<T, 2>;
template <class T>
using Buffer3D = Buffer<T, 3>;

}  // namespace cugfx
