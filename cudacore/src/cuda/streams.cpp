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

Event::Event(unsigned flags) {
  const DeviceScope scope(Device::current());
  check(cudaEventCreateWithFlags(event_.put(), flags), "create an event");
}

void Event::record(cudaStream_t stream) const {
  const detail::ContextScope scope(event_.context());
  check(cudaEventRecord(native(), stream), "record an event");
}

void Event::synchronize() const {
  const detail::ContextScope scope(event_.context());
  check(cudaEventSynchronize(native()), "wait for an event");
}

bool Event::done() const {
  const detail::ContextScope scope(event_.context());
  const cudaError_t status = cudaEventQuery(native());
  if (status == cudaErrorNotReady) return false;
  check(status, "query an event");
  return true;
}

std::chrono::duration<float, std::milli> Event::since(const Event& start) const {
  const detail::ContextScope scope(event_.context());
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.native(), native()), "measure the time between two events");
  return std::chrono::duration<float, std::milli>(milliseconds);
}

}  // namespace cugfx
