#include "tensor.hpp"

#include <cmath>

namespace cugfx::python {

namespace {

detail::TensorOptions options_of(const Keywords& keywords) {
  using enum kernels::ColorMap;
  using kernels::Order;
  detail::TensorOptions options{.flip = keywords.flip};
  if (keywords.layout)
    options.order = choose<Order>("layout", *keywords.layout, {{"hwc", Order::hwc}, {"chw", Order::chw}});
  options.color_map = choose<kernels::ColorMap>("cmap", keywords.color_map.value_or("grey"),
                                                {{"grey", grey},
                                                 {"gray", grey},
                                                 {"viridis", viridis},
                                                 {"magma", magma},
                                                 {"turbo", turbo},
                                                 {"coolwarm", coolwarm}});
  if (!keywords.range) return options;
  const auto [low, high] = *keywords.range;
  if (!std::isfinite(low) || !std::isfinite(high))
    detail::fail(ErrorCode::invalid_argument, "range", "it must be two finite numbers, not ", low, " and ", high);
  // A flat picture's own least and greatest numbers are equal, which to cugfx would mean that no range was given.
  options.range = {low, low == high ? low + std::max(std::abs(low), 1.0f) : high};
  return options;
}

/// Reads the flags in a DLPack capsule, and leaves the capsule unused. One from before version 1.0 has no flags.
bool is_writable(nb::handle capsule) {
  // Debian's header is too old to have `DLManagedTensorVersioned`, which starts like this.
  struct Versioned {
    std::array<std::uint32_t, 2> version;
    void* manager;
    void* deleter;
    std::uint64_t flags;
  };
  constexpr std::uint64_t read_only_or_copied = 3;
  constexpr const char* name = "dltensor_versioned";
  if (PyCapsule_IsValid(capsule.ptr(), name) == 0) return true;
  return (static_cast<const Versioned*>(PyCapsule_GetPointer(capsule.ptr(), name))->flags & read_only_or_copied) == 0;
}

}  // namespace

void follow(cudaStream_t follower, cudaStream_t leader) {
  if (follower == leader) return;
  const Event event;
  event.record(leader);
  check(cudaStreamWaitEvent(follower, event.native()), "order two streams");
}

Tensor::Tensor(Array array, std::uintptr_t stream, std::uintptr_t owners_stream)
    : array_(std::move(array)), stream_(stream_of(stream)), owners_stream_(stream_of(owners_stream)) {}

void Tensor::lend(std::optional<Device> device, const Keywords& keywords, const Convert& convert) {
  detail::TensorOptions options = options_of(keywords);
  DLTensor tensor{const_cast<void*>(array_.data()),
                  {static_cast<DLDeviceType>(array_.device_type()), array_.device_id()},
                  static_cast<int>(array_.ndim()),
                  {array_.dtype().code, array_.dtype().bits, array_.dtype().lanes},
                  const_cast<std::int64_t*>(array_.shape_ptr()),
                  const_cast<std::int64_t*>(array_.stride_ptr()),
                  0};
  const bool is_on_a_gpu = tensor.device.device_type == kDLCUDA || tensor.device.device_type == kDLCUDAManaged;
  const bool is_on_this_gpu = is_on_a_gpu && device && tensor.device.device_id == device->ordinal();
  if (is_on_a_gpu && !is_on_this_gpu) {
    const DeviceScope its_own(Device(tensor.device.device_id));
    check(cudaStreamSynchronize(stream_), "wait for its stream", "tensor");
    // The copy that brings in host memory can bring in another GPU's too.
    tensor.device = {kDLCPU, 0};
  }
  if (is_on_this_gpu) options.stream = stream_;
  convert(tensor, options);
  if (!device) return;
  device_ = device;
  const DeviceScope scope(device);
  converted_.emplace().record(options.stream);
  is_on_this_gpu ? follow(owners_stream_, stream_) : wait();
}

bool Tensor::is_done() const {
  const DeviceScope scope(device_);
  return !converted_ || cudaEventQuery(converted_->native()) != cudaErrorNotReady;
}

void Tensor::wait() const {
  const DeviceScope scope(device_);
  if (converted_) converted_->synchronize();
}

void bind_tensor(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Keywords>(module, "Keywords")
      .def(nb::init<std::optional<std::string>, std::optional<std::pair<float, float>>, std::optional<std::string>,
                    bool>(),
           "layout"_a.none(), "range"_a.none(), "cmap"_a.none(), "flip"_a);
  module.def("is_writable", is_writable);
  nb::class_<Tensor>(module, "Tensor")
      .def(nb::init<Tensor::Array, std::uintptr_t, std::uintptr_t>(),
           nb::sig("def __init__(self, capsule: object, stream: int, owners_stream: int, /) -> None"))
      .def("is_done", &Tensor::is_done)
      .def("wait", [](const Tensor& tensor) { return released([&] { tensor.wait(); }); });
}

}  // namespace cugfx::python
