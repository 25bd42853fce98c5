#include <cub/block/block_reduce.cuh>
#include <curand_kernel.h>

#undef NDEBUG
#include <cassert>
#include <cstdio>

#include "sample_kernels.hpp"

namespace cugfx::test {

namespace {

__constant__ int gain = 1;
__device__ int counter;

__device__ __noinline__ int amplified(int value) { return value * gain; }
__global__ void reads_constant(int* out) { *out = amplified(1); }
__global__ void counts(int* out) { *out = 7 + (counter++ * *out); }

__global__ void keeps_static(int* out) {
  static int calls = 0;
  *out = 7 + (calls++ * *out);
}

__global__ void prints(int* out) {
  if (*out != 0) printf("not zero\n");  // NOLINT(modernize-use-std-print)
  *out = 7;
}

__global__ void asserts(int* out) {
  assert(*out == 0);
  *out = 7;
}

__global__ void allocates(int* out) {
  volatile int* value = new int(7);
  *out = *value;
  delete value;
}

// NOLINTNEXTLINE(misc-no-recursion): the queue must turn this away.
__device__ __noinline__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}  // NOLINT(misc-no-recursion)
__global__ void recurses(int* out) { *out = fibonacci(*out + 6) - 1; }

template <int Count>
__global__ void has_stack(int* out) {
  volatile int values[Count];
  for (int i = 0; i < Count; ++i) values[i] = i;
  *out = values[(*out + 7) % Count];
}

struct Node {
  const int* value;
};
__global__ void follows_pointer(int* out, const Node* nodes) { *out = *nodes[0].value; }
__global__ void follows_integer(int* out, const std::uintptr_t* addresses) {
  *out = *reinterpret_cast<const int*>(addresses[0]);  // NOLINT(performance-no-int-to-ptr)
}
__global__ void follows_argument(int* out, std::uintptr_t address) {
  *out = *reinterpret_cast<const int*>(address);  // NOLINT(performance-no-int-to-ptr)
}
__global__ void stores_pointer(int* out, Node* nodes) {
  nodes[0].value = out;
  *out = 7;
}
__global__ void stores_integer(int* out, std::uintptr_t* addresses) {
  addresses[0] = reinterpret_cast<std::uintptr_t>(out);
  *out = 7;
}
__global__ void stores_size(int* out, View<std::size_t> sizes) {
  sizes[0] = sizes.size();
  *out = 7;
}
__global__ void samples_handle(int* out, const cudaTextureObject_t* textures) { *out = tex1D<int>(textures[0], 0); }

__global__ void does_maths(int* out) {
  *out = 7 + static_cast<int>(sinf(static_cast<float>(*out) * 1e20f) + sin(*out * 1e200));
}

__global__ void draws_random(int* out, curandState* state) {
  curand_init(1, threadIdx.x + 1, 0, state);
  *out = 7 * static_cast<int>(ceilf(curand_uniform(state)));
}

__global__ void looks_up(int* out) {
  static constexpr int primes[] = {7, 11, 13, 17, 19, 23};
  *out = primes[*out];
}

__global__ void reduces(int* out) {
  using Reduce = cub::BlockReduce<int, 1>;
  __shared__ Reduce::TempStorage storage;
  *out = Reduce(storage).Sum(7);
}

struct Particle {
  float4 position;
  double mass[2];
  std::size_t next;
};
__global__ void follows_index(int* out, Particle* particles) {
  particles[0].mass[1] = 7;
  *out = static_cast<int>(particles[particles[0].next].mass[1]);
}

/// Its members cannot be seen, so only the kernel's code can clear it.
class Account {
 public:
  __device__ void add(unsigned long long amount) { atomicAdd(&balance_, amount); }
  [[nodiscard]] __device__ int balance() const { return static_cast<int>(balance_); }

 private:
  unsigned long long balance_ = 0;
};
__global__ void uses_class(int* out, Account* accounts) {
  accounts[0].add(7);
  *out = accounts[0].balance();
}

template <class T>
Buffer<T> holding(Runner& runner, const T& value) {
  auto buffer = runner.working_buffer<T>(1, "elements");
  buffer.upload(std::span(&value, 1));
  return buffer;
}

/// It lasts as long as the process, and is null where there is no GPU to use it.
const int* address_of_seven(const Runner& runner) {
  if (!runner.device()) return nullptr;
  static void* const seven = [] {
    void* memory = nullptr;
    const int value = 7;
    check(cudaMalloc(&memory, sizeof value), "allocate");
    check(cudaMemcpy(memory, &value, sizeof value, cudaMemcpyDefault), "copy");
    return memory;
  }();
  return static_cast<const int*>(seven);
}

}  // namespace

SampleKernels CUGFX_SAMPLES() {  // NOLINT(readability-identifier-naming): the build names it
  const auto alone = [](void (*kernel)(int*)) {
    return [kernel](Graph& graph, Runner&, const Slice<int>& result) {
      return Pass<>(graph.kernel(kernel, {}, result).data());
    };
  };
  const auto with = [](auto kernel, auto make) {
    return [=](Graph& graph, Runner& runner, const Slice<int>& result) {
      return Pass<>(graph.kernel(kernel, {}, result, make(runner)).data());
    };
  };
  const auto as_integer = [](Runner& runner) { return reinterpret_cast<std::uintptr_t>(address_of_seven(runner)); };
  const auto set_gain = [](Graph& graph, Runner& runner, const Slice<int>& result) {
    const int seven = 7;
    if (runner.device()) check(cudaMemcpyToSymbol(gain, &seven, sizeof seven), "set the gain");
    return Pass<>(graph.kernel(reads_constant, {}, result).data());
  };
  const auto texture_of_seven = [](Runner& runner) {
    if (!runner.device()) return holding<cudaTextureObject_t>(runner, 0);
    static const auto& texture = *new Texture(make_texture(std::array{7}));
    return holding(runner, texture.native());
  };
  return {
      {"reads_constant", set_gain},
      {"counts", alone(counts)},
      {"keeps_static", alone(keeps_static)},
      {"prints", alone(prints)},
      {"asserts", alone(asserts)},
      {"allocates", alone(allocates)},
      {"recurses", alone(recurses)},
      {"has_large_stack", alone(has_stack<4096>)},
      {"has_small_stack", alone(has_stack<128>)},
      {"follows_pointer",
       with(follows_pointer, [](Runner& runner) { return holding(runner, Node{address_of_seven(runner)}); })},
      {"follows_integer", with(follows_integer, [=](Runner& runner) { return holding(runner, as_integer(runner)); })},
      {"follows_argument", with(follows_argument, as_integer)},
      {"stores_pointer", with(stores_pointer, [](Runner& runner) { return holding(runner, Node{}); })},
      {"stores_integer", with(stores_integer, [](Runner& runner) { return holding(runner, std::uintptr_t{}); })},
      {"stores_size", with(stores_size, [](Runner& runner) { return holding(runner, std::size_t{}); })},
      {"samples_handle", with(samples_handle, texture_of_seven)},
      {"does_maths", alone(does_maths)},
      {"draws_random", with(draws_random, [](Runner& runner) { return holding(runner, curandState{}); })},
      {"looks_up", alone(looks_up)},
      {"reduces", alone(reduces)},
      {"follows_index", with(follows_index, [](Runner& runner) { return holding(runner, Particle{}); })},
      {"uses_class", with(uses_class, [](Runner& runner) { return holding(runner, Account{}); })}};
}

}  // namespace cugfx::test
