// Random resizes, fills and copies, at once and in graphs, against a model in plain host code.

#include <random>

#include "support/gpu.hpp"

namespace cugfx::test {
namespace {

template <std::size_t Size>
using Bytes = std::array<std::uint8_t, Size>;

template <class Visit>
void for_each_position(Extent extent, const Visit& visit) {
  for (std::size_t i = 0; i < extent.count(); ++i) {
    visit(Offset{i % extent.width, i / extent.width % extent.height, i / extent.width / extent.height});
  }
}

template <class T>
struct Model {
  Extent extent{};
  std::vector<T> values{};

  [[nodiscard]] std::size_t index(Offset at, Offset base = {}) const {
    return base.x + at.x + (extent.width * (base.y + at.y + (extent.height * (base.z + at.z))));
  }
  [[nodiscard]] std::vector<T> read(const Box& box) const {
    std::vector<T> packed;
    for_each_position(box.extent, [&](Offset at) { packed.push_back(values[index(at, box.offset)]); });
    return packed;
  }
  void write(const Box& box, const std::vector<T>& packed) {
    auto next = packed.begin();
    for_each_position(box.extent, [&](Offset at) { values[index(at, box.offset)] = *next++; });
  }
  void resize(Extent size, const T& value) {
    const Box kept{
        {},
        {std::min(size.width, extent.width), std::min(size.height, extent.height), std::min(size.depth, extent.depth)}};
    const std::vector<T> old = read(kept);
    *this = {size, std::vector(size.count(), value)};
    write(kept, old);
  }
};

template <class T, int Rank>
class Scenario {
 public:
  Scenario(Runner& runner, unsigned seed) : runner_(runner), random_(seed) {
    for (Side& side : sides_) {
      side.model.resize(random_extent(), {});
      side.buffer = runner.working_buffer<T, Rank>(side.model.extent);
    }
    if (runner.device()) stream_ = std::make_unique<Stream>(cudaStreamNonBlocking);
  }

  void step() {
    Side& side = sides_.at(below(2));
    const std::size_t action = below(10);
    if (action < 3) reshape(side);
    if (action >= 3 && action < 5) fill(side);
    if (action >= 5 && action < 8) copy(side, sides_.at(below(2)));
    if (action >= 8) transfer(side);
    ASSERT_EQ(side.buffer.extent(), side.model.extent);
    if (below(3) == 0) {
      ASSERT_TRUE(side.buffer.download() == side.model.values) << "after action " << action;
    }
  }

 private:
  struct Side {
    Buffer<T, Rank> buffer;
    Model<T> model;
  };

  std::size_t below(std::size_t bound) { return random_() % bound; }
  OptionalStream any_stream() { return stream_ && below(2) == 0 ? OptionalStream(*stream_) : std::nullopt; }

  T random_value() {
    T value{};
    for (auto& byte : value) byte = static_cast<std::uint8_t>(random_());
    return value;
  }

  Extent random_extent() {
    constexpr std::array<std::size_t, 4> widths{2, 20000, 300, 70};
    return {below(widths.at(Rank)), Rank > 1 ? below(40) : 1, Rank > 2 ? below(12) : 1};
  }

  /// Often a whole axis, which takes other paths than a part does.
  Extent random_part(Extent of) {
    const auto part = [&](std::size_t length) { return below(3) == 0 || length < 2 ? length : 1 + below(length); };
    return {part(of.width), part(of.height), part(of.depth)};
  }

  Box place(Extent size, Extent within) {
    return {{below(within.width - size.width + 1), below(within.height - size.height + 1),
             below(within.depth - size.depth + 1)},
            size};
  }

  static Slice<T, Rank> slice(const Side& side, const Box& box) { return side.buffer.slice(box.offset, box.extent); }

  /// The same call, made at once or through a graph.
  void issue(const std::function<void(Commands&)>& call) {
    if (below(2) == 0) {
      Immediate now(any_stream());
      call(now);
      return;
    }
    Graph graph;
    call(graph);
    runner_.run(graph);
  }

  void reshape(Side& side) {
    const std::size_t action = below(8);
    const Extent extent = random_extent();
    const T value = action == 0 ? T{} : random_value();
    if (action == 0) side.buffer.resize(extent, any_stream());
    if (action >= 1 && action < 4) side.buffer.resize(extent, value, any_stream());
    if (action < 4) side.model.resize(extent, value);
    if (action == 4) side.buffer.reserve(extent, any_stream());
    if (action == 5) side.buffer.shrink_to_fit(any_stream());
    if (action == 6) side.buffer.clear();
    if (action == 7) side.buffer.free(any_stream());
    if (action >= 6) side.model = {};
  }

  void fill(Side& side) {
    const Box box = place(random_part(side.model.extent), side.model.extent);
    const T value = random_value();
    issue([&](Commands& commands) { commands.fill(slice(side, box), value); });
    side.model.write(box, std::vector(box.extent.count(), value));
  }

  void copy(Side& to, const Side& from) {
    const Extent a = to.model.extent;
    const Extent b = from.model.extent;
    const Extent size =
        random_part({std::min(a.width, b.width), std::min(a.height, b.height), std::min(a.depth, b.depth)});
    const Box target = place(size, a);
    const Box source = place(size, b);
    if (&to == &from && target.overlaps(source)) return;
    issue([&](Commands& commands) { commands.copy(slice(to, target), slice(from, source)); });
    to.model.write(target, from.model.read(source));
  }

  void transfer(Side& side) {
    const Box box = place(random_part(side.model.extent), side.model.extent);
    std::vector<T> host(box.extent.count());
    const bool upload = below(2) == 0;
    if (upload) {
      for (T& value : host) value = random_value();
      side.model.write(box, host);
    }
    issue([&](Commands& commands) {
      upload ? commands.copy(slice(side, box), host) : commands.copy(host, slice(side, box));
    });
    runner_.wait();
    ASSERT_TRUE(host == side.model.read(box));
  }

  Runner& runner_;
  std::mt19937 random_;
  std::unique_ptr<Stream> stream_;
  std::array<Side, 2> sides_;
};

class BufferModel : public RunnerTest {
 protected:
  template <class T, int... Ranks>
  void check_ranks(std::integer_sequence<int, Ranks...> /*ranks*/) {
    (check_one<T, Ranks>(), ...);
  }

  template <class T, int Rank>
  void check_one() {
    const auto seed = static_cast<unsigned>((int{sizeof(T)} * 10) + Rank + GTEST_FLAG_GET(random_seed));
    SCOPED_TRACE(::testing::Message() << sizeof(T) << " bytes, rank " << Rank << ", seed " << seed);
    Scenario<T, Rank> scenario(runner(), seed);
    for (int step = 0; step < 250 && !HasFailure(); ++step) scenario.step();
  }

  static constexpr auto all_ranks = std::make_integer_sequence<int, 4>{};
};
CUGFX_ON_EACH_RUNNER(BufferModel);

TEST_P(BufferModel, Bytes) { check_ranks<Bytes<1>>(all_ranks); }
TEST_P(BufferModel, ThreeByteElements) { check_ranks<Bytes<3>>(std::integer_sequence<int, 1, 3>{}); }
TEST_P(BufferModel, TwelveByteElements) { check_ranks<Bytes<12>>(all_ranks); }
TEST_P(BufferModel, SixteenByteElements) { check_ranks<Bytes<16>>(std::integer_sequence<int, 2>{}); }
TEST_P(BufferModel, LargeElements) { check_ranks<Bytes<100>>(std::integer_sequence<int, 2>{}); }

}  // namespace
}  // namespace cugfx::test
