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

TEST_P(PluginTensors, ThatCannotBeDrawnAreRefused) {
  cugfx_resource* target = image(5, 2);
  EXPECT_TRUE(refused(draw(target, tensor({5, 2, 3})), CUGFX_INVALID_ARGUMENT, "(5, 2, 3)"));
  EXPECT_TRUE(refused(draw(target, tensor({2, 2, 5, 3})), CUGFX_INVALID_ARGUMENT, "2 rows of 5"));
  EXPECT_TRUE(refused(draw(target, tensor({10})), CUGFX_INVALID_ARGUMENT, "1 dimensions"));
  DLManagedTensor odd = tensor({2, 5}, {}, 1);
  odd.dl_tensor.dtype = {kDLFloat, 32, 1};
  EXPECT_TRUE(refused(draw(target, odd), CUGFX_INVALID_ARGUMENT, "aligned"));
  odd.dl_tensor.dtype = {kDLFloat, 64, 1};
  EXPECT_TRUE(refused(draw(target, odd), CUGFX_UNSUPPORTED_FORMAT, "64 bits"));
  odd.dl_tensor.device.device_type = on_gpu() ? kDLCPU : kDLCUDA;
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
