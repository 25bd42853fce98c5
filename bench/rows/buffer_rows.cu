// Fills and copies of 512 MiB, in each rank and element size, at once and through a graph.

#include <array>
#include <cmath>

#include <cugfx/core.hpp>

#include "event_timer.hpp"

namespace cugfx::bench {

namespace {

constexpr std::size_t payload_bytes = std::size_t{512} << 20U;

enum class Operation : std::uint8_t { fill, copy };
enum class Call : std::uint8_t { at_once, in_a_graph };
/// A part leaves out the first and last element of each row, so that no row is aligned.
enum class Coverage : std::uint8_t { whole, part };

/// A square or cube with odd sides, so that the rows are pitched.
Extent extent_for(int rank, std::size_t element_size) {
  const std::size_t count = payload_bytes / element_size;
  const auto side = static_cast<std::size_t>(std::pow(static_cast<double>(count), 1.0 / rank)) | 1U;
  if (rank == 1) return count;
  return rank == 2 ? Extent{side, count / side} : Extent{side, side, count / side / side};
}

/// Each byte of an element differs from the next, and from the same byte a frame earlier.
__host__ __device__ unsigned char byte_of(std::size_t within_element, int frame) {
  return static_cast<unsigned char>(within_element + static_cast<std::size_t>(frame));
}

struct Bytes {
  unsigned char* data;
  std::size_t row_bytes, rows, pitch, slice_pitch, size, period;
};

enum class Job : std::uint8_t { write, verify };

__global__ void visit(Bytes bytes, int frame, Job job, unsigned* wrong) {
  const std::size_t step = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x; i < bytes.size; i += step) {
    const std::size_t row = i / bytes.row_bytes;
    const std::size_t x = i % bytes.row_bytes;
    unsigned char& byte = bytes.data[(row / bytes.rows * bytes.slice_pitch) + (row % bytes.rows * bytes.pitch) + x];
    if (job == Job::write) byte = byte_of(x % bytes.period, frame);
    if (job == Job::verify && byte != byte_of(x % bytes.period, frame)) atomicAdd(wrong, 1U);
  }
}

/// The baseline is `cudaMemsetAsync`, or a flat `cudaMemcpyAsync`, of as many bytes.
template <std::size_t Size, int Rank>
class BufferContest final : public Contest {
 public:
  BufferContest(Operation operation, Call call, Coverage coverage)
      : operation_(operation),
        call_(call),
        destination_(make(coverage, 1)),
        source_(make(coverage, 2)),
        raw_destination_(destination_.size() * Size),
        raw_source_(raw_destination_.extent()) {
    issue(graph_);
  }

  Trial baseline() override {
    Bytes to = bytes_of(raw_destination_.view(), 1);
    Bytes from = bytes_of(raw_source_.view(), 1);
    return time_frames(to, from, [&] {
      check(operation_ == Operation::fill
                ? cudaMemsetAsync(to.data, byte_of(0, frame_), to.size, runner_.stream())
                : cudaMemcpyAsync(to.data, from.data, to.size, cudaMemcpyDefault, runner_.stream()),
            "run the baseline");
    });
  }

  Trial with_cugfx() override {
    return time_frames(bytes_of(destination_.view(), Size), bytes_of(source_.view(), Size), [&] {
      Element value{};
      for (std::size_t i = 0; i < Size; ++i) value[i] = byte_of(i, frame_);
      value_.set(value);
      Immediate now(runner_.stream());
      call_ == Call::at_once ? issue(now) : void(runner_.run(graph_));
    });
  }

 private:
  using Element = std::array<unsigned char, Size>;

  static Slice<Element, Rank> make(Coverage coverage, std::size_t margin) {
    const Extent extent = extent_for(Rank, Size);
    if (coverage == Coverage::whole) return Buffer<Element, Rank>(extent);
    return Buffer<Element, Rank>({extent.width + margin + 1, extent.height, extent.depth}).slice(margin, extent);
  }

  template <class T, int AnyRank>
  static Bytes bytes_of(View<T, AnyRank> view, std::size_t period) {
    return {reinterpret_cast<unsigned char*>(view.data()),
            view.width() * sizeof(T),
            view.height(),
            view.pitch() * sizeof(T),
            view.slice_pitch() * sizeof(T),
            view.size() * sizeof(T),
            period};
  }

  void issue(Commands& commands) const {
    operation_ == Operation::fill ? commands.fill(destination_, value_) : commands.copy(destination_, source_);
  }

  Trial time_frames(const Bytes& to, const Bytes& from, const std::function<void()>& work) {
    const auto launch = [&](const Bytes& bytes, Job job) {
      visit<<<4096, 256, 0, runner_.stream()>>>(bytes, frame_, job, timer_.wrong().view().data());
    };
    const auto prepare = [&] {
      ++frame_;
      launch(from, Job::write);
    };
    return timer_.time(runner_.stream(), prepare, work, [&] { launch(to, Job::verify); });
  }

  Operation operation_;
  Call call_;
  int frame_ = 0;
  Runner runner_;
  EventTimer timer_{3};
  Slice<Element, Rank> destination_;
  Slice<Element, Rank> source_;
  Buffer<unsigned char> raw_destination_;
  Buffer<unsigned char> raw_source_;
  Param<Element> value_;
  Graph graph_;
};

template <std::size_t Size, int... Ranks>
void add_cases(Row& worst, Operation operation, Coverage coverage) {
  for (const Call call : {Call::at_once, Call::in_a_graph}) {
    const auto name = [&](int rank) {
      return std::to_string(rank) + "D, " + std::to_string(Size) + " B, " +
             (call == Call::at_once ? "at once" : "graph");
    };
    (worst.cases.push_back(make_case<BufferContest<Size, Ranks>>(name(Ranks), operation, call, coverage)), ...);
  }
}

Row worst_of(std::string name, Operation operation, Coverage coverage) {
  Row worst{std::move(name)};
  add_cases<1, 1, 2, 3>(worst, operation, coverage);
  add_cases<4, 1, 2, 3>(worst, operation, coverage);
  add_cases<12, 1, 2, 3>(worst, operation, coverage);
  add_cases<16, 1, 2, 3>(worst, operation, coverage);
  return worst;
}

}  // namespace

std::vector<Row> buffer_rows() {
  return {worst_of("buffer.fill.worst", Operation::fill, Coverage::whole),
          worst_of("buffer.copy.worst", Operation::copy, Coverage::whole),
          worst_of("buffer.fill.part", Operation::fill, Coverage::part),
          worst_of("buffer.copy.part", Operation::copy, Coverage::part)};
}

}  // namespace cugfx::bench
