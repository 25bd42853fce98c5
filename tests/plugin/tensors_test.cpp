#include <dlpack/dlpack.h>

#include <numeric>

#include "plugin_test.hpp"

namespace cugfx::test {
namespace {

using Sizes = std::vector<std::int64_t>;
using Texel = std::array<int, 4>;

class PluginTensors : public PluginTest {
 protected:
  /// Of bytes that count up from 0, where the executor reaches them.
  DLManagedTensor tensor(Sizes shape, Sizes strides = {}, std::uint64_t offset = 0) {
    std::ranges::iota(counting_, 0);
    void* data = counting_.data();
    if (on_gpu()) {
      device_ = Buffer<std::uint8_t>(counting_.size());
      device_.upload(counting_);
      data = device_.view().data();
    }
    shape_ = std::move(shape);
    strides_ = std::move(strides);
    return {{data,
             {on_gpu() ? kDLCUDA : kDLCPU, 0},
             static_cast<int>(shape_.size()),
             {kDLUInt, 8, 1},
             shape_.data(),
             strides_.empty() ? nullptr : strides_.data(),
             offset}};
  }

  cugfx_status draw(cugfx_resource* target, const DLManagedTensor& source, cugfx_draw_desc desc = {}) {
    desc.struct_size = sizeof desc;
    return cugfx_draw_tensor(context, target, &source, &desc);
  }

 private:
  std::array<std::uint8_t, 256> counting_{};
  Buffer<std::uint8_t> device_;
  Sizes shape_;
  Sizes strides_;
};
INSTANTIATE_TEST_SUITE_P(, PluginTensors, ::testing::ValuesIn(plugin_cases), ::testing::PrintToStringParamName());

TEST_P(PluginTensors, AreDrawnWithAnyStrides) {
  cugfx_resource* target = image(5, 2);
  const auto at_3_1 = [&](const DLManagedTensor& source, const cugfx_draw_desc& desc = {}) {
    must(draw(target, source, desc));
    return pixels(target).at(8);
  };
  EXPECT_EQ(at_3_1(tensor({2, 5, 4})), (Texel{32, 33, 34, 35}));
  EXPECT_EQ(at_3_1(tensor({2, 5, 4}), {.flip = 1}), (Texel{12, 13, 14, 15}));
  EXPECT_EQ(at_3_1(tensor({1, 3, 2, 5})), (Texel{8, 18, 28, 255}));
  EXPECT_EQ(at_3_1(tensor({2, 5})), (Texel{8, 8, 8, 255}));
  EXPECT_EQ(at_3_1(tensor({2, 5}, {1, 2})), (Texel{7, 7, 7, 255}));
  EXPECT_EQ(at_3_1(tensor({2, 5, 3}, {0, 8, -1}, 2)), (Texel{26, 25, 24, 255}));
}

TEST_P(PluginTensors, OnTheHostComeInAnyTypeAndSizeAndGoBack) {
  cugfx_resource* target = image(2, 2);
  const auto on_host = [](auto& values, DLDataType type, Sizes& shape, Sizes& strides) {
    return DLManagedTensor{{values.data(),
                            {kDLCPU, 0},
                            static_cast<int>(shape.size()),
                            type,
                            shape.data(),
                            strides.empty() ? nullptr : strides.data(),
                            0}};
  };
  std::vector<double> depths{10, 20, 30, 40};
  Sizes shape{1, 2, 2};
  Sizes packed;
  must(draw(target, on_host(depths, {kDLFloat, 64, 1}, shape, packed), {.flip = 1, .low = 10, .high = 40}));
  EXPECT_THAT(pixels(target), ::testing::ElementsAre(Texel{170, 170, 170, 255}, Texel{255, 255, 255, 255},
                                                     Texel{0, 0, 0, 255}, Texel{85, 85, 85, 255}));

  std::vector<std::int64_t> labels(8, -1);
  Sizes transposed{0, 2, 4};
  const DLManagedTensor back = on_host(labels, {kDLInt, 64, 1}, shape, transposed);
  must(cugfx_read_tensor(context, target, &back, nullptr));
  EXPECT_THAT(labels, ::testing::ElementsAre(170, -1, 0, -1, 255, -1, 85, -1));

  std::vector<std::uint8_t> truths(35, 9);
  shape = {5, 7};
  const DLManagedTensor larger = on_host(truths, {6, 8, 1}, shape, packed);
  must(draw(target, larger, {.color_map = CUGFX_MAP_VIRIDIS}));
  EXPECT_THAT(pixels(target), ::testing::Each(Texel{253, 231, 37, 255}));
  EXPECT_TRUE(refused(cugfx_read_tensor(context, target, &larger, nullptr), CUGFX_INVALID_ARGUMENT, "2 rows of 2"));
}

TEST_P(PluginTensors, WithNoGapsGoToHostMemoryAndBackWhetherOrNotItIsPinned) {
  cugfx_resource* target = image(2, 2);
  std::vector<std::uint8_t> values{1, 2, 3, 4, 9, 9, 9, 9};
  Sizes shape{2, 2};
  Sizes transposed{1, 2};
  const auto turn_over = [&](DLDeviceType place) {
    must(draw(target, {{values.data(), {place, 0}, 2, {kDLUInt, 8, 1}, shape.data(), nullptr, 0}}, {}));
    const DLManagedTensor back{{values.data(), {place, 0}, 2, {kDLUInt, 8, 1}, shape.data(), transposed.data(), 4}};
    must(cugfx_read_tensor(context, target, &back, nullptr));
    must(cugfx_wait(context));
  };
  turn_over(kDLCPU);
  EXPECT_THAT(values, ::testing::ElementsAre(1, 2, 3, 4, 1, 3, 2, 4));
  if (!on_gpu()) return;
  ASSERT_EQ(cudaHostRegister(values.data(), values.size(), cudaHostRegisterDefault), cudaSuccess);
  values[1] = 7;
  turn_over(kDLCUDAHost);
  EXPECT_THAT(values, ::testing::ElementsAre(1, 7, 3, 4, 1, 3, 7, 4));
  EXPECT_EQ(cudaHostUnregister(values.data()), cudaSuccess);
}

TEST_P(PluginTensors, StayInTheSlotsOfARingThatEndsWhileOneIsMapped) {
  const std::array slots{image(5, 2), image(5, 2), image(5, 2)};
  cugfx_ring* ring = nullptr;
  must(cugfx_ring_create(slots.data(), slots.size(), &ring));
  for (std::size_t slot = 0; slot < slots.size(); ++slot) must(draw(slots.at(slot), tensor({2, 5}, {}, slot)));
  cugfx_mapping* mapping = nullptr;
  must(cugfx_map(context, &slots.back(), 1, nullptr, &mapping));
  must(cugfx_destroy(ring));
  must(cugfx_destroy(mapping));
  for (std::size_t slot = 0; slot < slots.size(); ++slot) EXPECT_EQ(pixels(slots.at(slot)).at(8)[0], 8 + slot);
}

TEST_P(PluginTensors, GoIntoARingAndAreReadBackLater) {
  const std::array slots{image(5, 2), image(5, 2), image(5, 2)};
  auto* ring = make<cugfx_ring>(cugfx_ring_create, slots.data(), slots.size());
  auto* next = make<cugfx_resource>(cugfx_ring_next, ring);
  const cugfx_region texel{.struct_size = sizeof texel, .x = 3, .y = 1};
  std::vector<cugfx_read_back*> pending;
  for (int frame = 0; frame < 5; ++frame) {
    must(draw(next, tensor({2, 5}, {}, static_cast<std::uint64_t>(frame))));
    pending.push_back(make<cugfx_read_back>(cugfx_read_back_start, context, next, &texel));
    std::size_t current = 0;
    must(cugfx_ring_advance(ring, &current));
    EXPECT_EQ(current, (frame + 1) % 3);
    EXPECT_EQ(pixels(slots.at(current)).at(8)[0], 8 + frame);
  }
  for (std::size_t frame = 0; frame < pending.size(); ++frame) {
    std::array<std::uint8_t, 4> bytes{};
    must(cugfx_read_back_get(pending[frame], bytes.data(), bytes.size()));
    EXPECT_THAT(bytes, ::testing::ElementsAre(8 + frame, 8 + frame, 8 + frame, 255));
    std::uint32_t ready = 0;
    must(cugfx_read_back_poll(pending[frame], &ready, nullptr));
    EXPECT_EQ(ready, 1);
  }
  must(cugfx_resize(next, 7, 3, 1));
  for (cugfx_resource* slot : slots) EXPECT_EQ(describe(slot).width, 7);

  const std::array buffers{buffer(CUGFX_FLOAT32, 3), buffer(CUGFX_FLOAT32, 3), buffer(CUGFX_INT32, 3)};
  cugfx_ring* mixed = nullptr;
  EXPECT_TRUE(refused(cugfx_ring_create(buffers.data(), 3, &mixed), CUGFX_INVALID_ARGUMENT, "different elements"));
  auto* previous = make<cugfx_resource>(cugfx_ring_previous, make<cugfx_ring>(cugfx_ring_create, buffers.data(), 2U));
  write(previous, std::as_bytes(std::span<const float>(std::array{1.0f, 2.0f, 3.0f})));
  const cugfx_region last{.struct_size = sizeof last, .x = 2};
  float value = 0;
  must(cugfx_read_back_get(make<cugfx_read_back>(cugfx_read_back_start, context, buffers[1], &last), &value,
                           sizeof value));
  EXPECT_EQ(value, 3);
}

TEST_P(PluginTensors, ThatCannotBeDrawnAreRefused) {
  cugfx_resource* target = image(5, 2);
  EXPECT_TRUE(refused(draw(target, tensor({5, 2, 6})), CUGFX_INVALID_ARGUMENT, "(5, 2, 6)"));
  EXPECT_TRUE(refused(draw(target, tensor({2, 2, 5, 3})), CUGFX_INVALID_ARGUMENT, "one picture"));
  EXPECT_TRUE(refused(draw(target, tensor({10})), CUGFX_INVALID_ARGUMENT, "1 dimensions"));
  DLManagedTensor odd = tensor({2, 5}, {}, 1);
  odd.dl_tensor.dtype = {kDLFloat, 32, 1};
  EXPECT_TRUE(refused(draw(target, odd), CUGFX_INVALID_ARGUMENT, "aligned"));
  odd.dl_tensor.dtype = {kDLComplex, 64, 1};
  EXPECT_TRUE(refused(draw(target, odd), CUGFX_UNSUPPORTED_FORMAT, "64 bits"));
  odd.dl_tensor.device.device_type = on_gpu() ? kDLOpenCL : kDLCUDA;
  EXPECT_EQ(draw(target, odd), CUGFX_UNREACHABLE_MEMORY);
  EXPECT_EQ(cugfx_draw_tensor(context, target, nullptr, nullptr), CUGFX_INVALID_ARGUMENT);
}

TEST_P(PluginTensors, AMappedBufferGoesOutAsOne) {
  cugfx_resource* values = buffer(CUGFX_FLOAT32, 2);
  write(values, std::as_bytes(std::span<const float>(std::array{0.2f, 1.0f})));
  cugfx_resource* target = image(2, 1);
  auto* mapping = make<cugfx_mapping>(cugfx_map, context, &values, 1U, nullptr);
  DLManagedTensor* out = nullptr;
  must(cugfx_mapped_tensor(mapping, values, &out));
  EXPECT_EQ(Sizes(out->dl_tensor.shape, out->dl_tensor.shape + out->dl_tensor.ndim), Sizes{2});
  DLManagedTensor row = tensor({1, 2});
  row.dl_tensor.data = out->dl_tensor.data;
  row.dl_tensor.dtype = out->dl_tensor.dtype;
  row.dl_tensor.device = out->dl_tensor.device;
  must(draw(target, row));
  must(cugfx_unmap(mapping));
  EXPECT_THAT(pixels(target), ::testing::ElementsAre(Texel{51, 51, 51, 255}, Texel{255, 255, 255, 255}));
  must(cugfx_destroy(values));
  out->deleter(out);
}

}  // namespace
}  // namespace cugfx::test
