#include <cugfx/device.hpp>
#include <cugfx/error.hpp>
#include <cugfx/event.hpp>
#include <cugfx/stream.hpp>

namespace cugfx {

Stream::Stream(unsigned flags) {
  const DeviceScope scope(Device::current());
  check(cudaStreamCreateWithFlags(stream_.put(), flags), "create a stream");
}

void Stream::wait(const Event& event) const {
  const detail::ContextScope scope(stream_.context());

  check(cudaStreamWaitEvent(native(), event.native()), "make a stream wait for an event");
}

void Stream::synchronize() const {
  const detail::ContextScope scope(stream_.context());
  check(cudaStreamSynchronize(native()), "wait for a stream");
}

}  // namespace cugfx
