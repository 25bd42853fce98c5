#include "mailbox.hpp"

namespace cugfx::detail {

namespace {

TensorOptions interleaved_on(cudaStream_t stream) { return {.order = kernels::Order::hwc, .stream = stream}; }

}  // namespace

DLTensor Letter::tensor() { return {data_, place_, 3, {kDLUInt, 8, 1}, shape_.data(), nullptr, 0}; }

void Letter::fill(Runner& runner, const Image& image, TensorConverter& converter, cudaStream_t stream) {
  const Extent extent = image.extent();
  if (!bytes_ || bytes_.size() < extent.count() * 4) {
    bytes_ = runner.working_buffer<std::uint8_t>(extent.count() * 4, "a window's picture");
    data_ = bytes_.view().data();
  }
  shape_ = {static_cast<std::int64_t>(extent.height), static_cast<std::int64_t>(extent.width), 4};
  const std::optional<Device> device = runner.device();
  place_ = device ? DLDevice{kDLCUDA, device->ordinal()} : DLDevice{kDLCPU, 0};
  converter.read(runner, image, tensor(), interleaved_on(stream));
  if (device) (filled_ ? *filled_ : filled_.emplace()).record(stream);
}

void Letter::await() const {
  if (filled_) filled_->synchronize();
}

void Letter::draw(Runner& runner, const Image& image, TensorConverter& converter) {
  converter.draw(runner, image, tensor(), interleaved_on(runner.stream()));
}

void Mailbox::post(Runner& runner, const DLTensor& tensor, const TensorOptions& options) {
  const DeviceScope scope(runner.device());
  const Extent size = picture_size(tensor, options);
  if (!image_) {
    image_ = runner.working_image({.extent = size, .name = "a window's picture"});
  } else if (image_.extent() != size) {
    image_.resize(size);
  }
  converter_.draw(runner, image_, tensor, options);
  in_writing_.fill(runner, image_, converter_, options.stream);
  const std::scoped_lock lock(mutex_);
  std::swap(in_writing_, posted_);
  has_news_ = true;
}

bool Mailbox::collect() {
  const std::scoped_lock lock(mutex_);
  if (has_news_) std::swap(held_, posted_);
  return std::exchange(has_news_, false);
}

}  // namespace cugfx::detail
