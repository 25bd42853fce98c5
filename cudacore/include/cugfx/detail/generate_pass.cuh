#pragma once

// Implements `Buffer::resize_with`.

#include <new>

#include <cugfx/detail/functor_pass.cuh>

namespace cugfx::detail {

/// Constructs the elements of a part of a buffer from their coordinates in the whole.
template <class T, int Rank, class F>
struct Generate {
  __host__ __device__ void operator()(std::size_t i, View<T, Rank> part, Offset at, const F& generate) const {
    new (&part[i]) T(generate(at.x + i));
  }
  __host__ __device__ void operator()(int x, int y, View<T, Rank> part, Offset at, const F& generate) const {
    new (&part(x, y)) T(generate(static_cast<int>(at.x) + x, static_cast<int>(at.y) + y));
  }
  __host__ __device__ void operator()(int x, int y, int z, View<T, Rank> part, Offset at, const F& generate) const {
    new (&part(x, y, z))
        T(generate(static_cast<int>(at.x) + x, static_cast<int>(at.y) + y, static_cast<int>(at.z) + z));
  }
};

template <class T, int Rank, class F>
std::shared_ptr<PassData> make_generate_pass(const Slice<T, Rank>& part, const F& generate) {
  static_assert(Rank > 0 && RunsOnHost<F>,
                "resize_with takes a __host__ __device__ functor, and a buffer of rank 1 to 3");
  auto pass = make_each_pass(part, Rank);
  attach_functor<EachShape<Rank>, View<T, Rank>, Offset, F>(*pass, Generate<T, Rank, F>{});
  pass->add(make_argument<View<T, Rank>>(part));
  pass->add(make_argument<Offset>(part.box().value_or(Box{}).offset));
  pass->add(make_argument<F>(generate));
  return pass;
}

}  // namespace cugfx::detail
