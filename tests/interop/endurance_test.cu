// Long and random use, and use from several threads.

#include <malloc.h>

#include <random>

#include "support/interop_test.hpp"
#include "support/stamps.cuh"

namespace cugfx::test {
namespace {

class Endurance : public InteropTest {
 protected:
  /// The model of an image is the number that all its texels hold.
  struct Modelled {
    std::shared_ptr<Image> image;
    unsigned holds = 0;
    Param<unsigned> number;
    Graph stamp;
  };

  void expect_as_modelled(const Modelled& each) {
    ASSERT_TRUE(each.image->extent().empty() || shows(*each.image, uniform(color_of_stamp(each.holds))));
  }

  void change(Modelled& each, const Modelled& other, unsigned action, unsigned number) {
    const Image& image = *each.image;
    if (action == 0) {
      const Mapping mapped = gfx().map({image});
      stamp_mapped(on_gpu(), mapped.surface(image), number);
      each.holds = number;
    } else if (action == 1) {
      renderer().draw(image, {{}, image.extent()}, color_of_stamp(number));
      each.holds = number;
    } else if (action == 2 && &other != &each && other.image && other.image->extent() == image.extent()) {
      Graph copy;
      copy.copy(image, *other.image);
      run(copy);
      each.holds = other.holds;
    } else {
      run(each.stamp);
      each.holds = each.number.get();
    }
  }
};
CUGFX_ON_COMBINATIONS(Endurance);

TEST_P(Endurance, ARandomSequenceAgreesWithItsModel) {
  const int seed = GTEST_FLAG_GET(random_seed);
  std::mt19937 random(static_cast<unsigned>(seed));
  const auto below = [&](std::size_t count) { return static_cast<unsigned>(random() % count); };
  const std::array<Extent, 4> sizes{{{1, 1}, {33, 17}, {130, 3}, {0, 0}}};
  std::array<Modelled, 4> slots;
  for (int step = 0; step < 1500 && !HasFailure(); ++step) {
    SCOPED_TRACE("seed " + std::to_string(seed) + ", step " + std::to_string(step));
    Modelled& each = slots.at(below(slots.size()));
    const unsigned action = below(12);
    if (!each.image) {
      each.image = share(sizes.at(below(3)));
      each.stamp.for_each(*each.image, Stamp{}, *each.image, each.number, below(300));
    } else if (action == 11) {
      each = Modelled();
    } else if (action == 10) {
      const Extent size = sizes.at(below(sizes.size()));
      if (size != each.image->extent()) each.holds = 0;
      each.image->resize(size);
    } else if (action >= 8) {
      // A frame that is prepared, and perhaps skipped.
      each.number.set(below(UINT32_MAX));
    } else if (action >= 6) {
      expect_as_modelled(each);
    } else if (!each.image->extent().empty()) {
      change(each, slots.at(below(slots.size())), action, below(UINT32_MAX));
    }
  }
}

/// The stamp has one part from a parameter and one from an upload.
struct StampSum {
  __host__ __device__ void operator()(int x, int y, SurfaceView image, unsigned number, const unsigned* uploaded,
                                      unsigned* sum) const {
    image.store_texel(x, y, {number + *uploaded});
    if (x == 0 && y == 0) *sum = number + *uploaded;
  }
};

class Soak : public InteropTest {
 protected:
  static constexpr unsigned frames_a_round = 250;

  void record() {
    image_ = share({1, 1});
    uploaded_ = gfx().working_buffer<unsigned>(1);
    sum_ = gfx().working_buffer<unsigned>(1);
    graph_.for_each(*image_, StampSum{}, *image_, number_, uploaded_, sum_);
  }

  void TearDown() override {
    graph_ = Graph();
    image_.reset();
    InteropTest::TearDown();
  }

  /// Most frames have no traffic with the host, whose waits could hide a fault of order.
  void play_round(int index) {
    image_->resize({200 + (index % 7), 100 + (index % 3)});
    std::vector<unsigned> stamps;
    std::vector<std::pair<ReadBack<unsigned>, unsigned>> sums;
    for (unsigned frame = 0; frame < frames_a_round; ++frame) {
      number_.set(number_.get() + 1);
      if (frame % 25 == 0) {
        offset_ += 1000;
        uploaded_.upload(std::array{offset_});
      }
      run(graph_);
      renderer().log_last_texel(*image_, frame);
      stamps.push_back(number_.get() + offset_);
      if (frame % 25 == 12) sums.emplace_back(gfx().start_read_back(sum_), stamps.back());
    }
    std::vector<std::uint32_t> shown = renderer().read_log();
    shown.resize(frames_a_round);
    ASSERT_EQ(shown, stamps);
    for (const auto& [sum, stamp] : sums) ASSERT_EQ(sum.get().front(), stamp);
    ASSERT_TRUE(shows(*image_, uniform(color_of_stamp(stamps.back()))));
  }

 private:
  std::shared_ptr<Image> image_;
  Buffer<unsigned> uploaded_;
  Buffer<unsigned> sum_;
  Param<unsigned> number_;
  unsigned offset_ = 0;
  Graph graph_;
};
CUGFX_ON_COMBINATIONS(Soak);
CUGFX_ON_DEFAULT(Soak);

TEST_P(Soak, ShowsEveryFrameAndStaysFlat) {
  const char* asked = std::getenv("CUGFX_SOAK_ROUNDS");
  // On a GPU the heap takes a few steps of up to 3 MiB in the first fifteen rounds, which the first half must cover.
  const int rounds = asked != nullptr ? std::stoi(asked) : 35;
  record();
  std::vector<std::size_t> heap;
  heap.reserve(static_cast<std::size_t>(rounds) + 16);
  const auto round = [&](int index) {
    play_round(index);
    const struct mallinfo2 usage = mallinfo2();
    heap.push_back(usage.uordblks + usage.hblkhd);
  };
  EXPECT_EQ(testing::find_leaks(gfx(), rounds, round), "");
  ASSERT_FALSE(HasFailure());
  SCOPED_TRACE("the heap after each round: " + ::testing::PrintToString(heap));
  const auto growth = [&](std::size_t from, std::size_t to) {
    return static_cast<std::ptrdiff_t>(heap[to] - heap[from]);
  };
  // A slow leak may stay under the limit on the total, but it shows in every stretch.
  std::ptrdiff_t least = PTRDIFF_MAX;
  for (std::size_t from = heap.size() / 2; from + 2 < heap.size(); ++from)
    least = std::min(least, growth(from, from + 2));
  EXPECT_LT(least, 16 << 10);
  const std::ptrdiff_t total = growth(heap.size() / 2, heap.size() - 1);
  std::cout << "the heap grew by " << total << " bytes in the second half\n";
  EXPECT_LT(total, 256 << 10);
}

template <class Headless>
void draw_frames(int first_seed) {
  Headless gfx;
  auto image = gfx.create_image({});
  const Param seed(first_seed);
  Graph graph;
  graph.for_each_pixel(image, Pattern{}, seed);
  for (int frame = 0; frame < 100; ++frame) {
    image.resize({33 + (frame / 10), 17});
    seed.set(first_seed + frame);
    gfx.run(graph);
    EXPECT_TRUE(shows(gfx.read_back(image).bytes, image.extent(), image.format(), pattern(seed.get())));
  }
  EXPECT_THAT(gfx.graphics().take_messages(), ::testing::IsEmpty());
}

TEST(Threads, EachHasAContextOfItsOwnOnEitherApi) {
  const testing::TestGuard guard;
  const std::array threads{
      std::jthread(draw_frames<testing::HeadlessGl>, 0), std::jthread(draw_frames<testing::HeadlessGl>, 50),
      std::jthread(draw_frames<testing::HeadlessVulkan>, 100), std::jthread(draw_frames<testing::HeadlessVulkan>, 150)};
}

}  // namespace
}  // namespace cugfx::test
