#include "capture.hpp"

#include <vector>

#include <cugfx/stream.hpp>

#include "fail.hpp"
#include "trace.hpp"

namespace cugfx::detail {

namespace {

thread_local const std::string* capturing_pass = nullptr;

bool allocates(cudaGraph_t graph, std::string_view name) {
  std::size_t count = 0;
  check(cudaGraphGetNodes(graph, nullptr, &count), "list the captured work", name);
  std::vector<cudaGraphNode_t> nodes(count);
  if (count != 0) check(cudaGraphGetNodes(graph, nodes.data(), &count), "list the captured work", name);
  for (cudaGraphNode_t node : nodes) {
    cudaGraphNodeType type{};
    check(cudaGraphNodeGetType(node, &type), "list the captured work", name);
    if (type == cudaGraphNodeTypeMemAlloc || type == cudaGraphNodeTypeMemFree) return true;
  }
  return false;
}

}  // namespace

GraphOwner capture_work(const std::string& pass_name, const std::function<void(cudaStream_t)>& enqueue) {
  const TraceRange range(pass_name);
  const Stream stream(cudaStreamNonBlocking);
  GraphOwner graph;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "begin a capture", pass_name);
  std::exception_ptr thrown;
  capturing_pass = &pass_name;
  try {
    enqueue(stream);
  } catch (...) {
    thrown = std::current_exception();
  }
  capturing_pass = nullptr;

  const cudaError_t status = cudaStreamEndCapture(stream, graph.put());
  ignore(status);
  if (status != cudaSuccess) {
    fail(ErrorCode::capture, pass_name, "its work cannot be captured (", cudaGetErrorName(status),
         "); it may only queue on the stream that it is given, and neither wait nor allocate");
  }
  if (thrown) std::rethrow_exception(thrown);
  if (allocates(graph.get(), pass_name)) {
    fail(ErrorCode::capture, pass_name,
         "it allocates or frees, which a graph's pass cannot; pass it a buffer to work in");
  }
  return graph;
}

bool is_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  check(cudaStreamIsCapturing(stream, &status), "query the stream");
  return status != cudaStreamCaptureStatusNone;
}

void require_no_capture(std::string_view object, OptionalStream stream) {
  if (capturing_pass != nullptr) {
    fail(ErrorCode::capture, object, "it cannot be allocated or waited for within '", *capturing_pass,
         "'; do that before the run");
  }
  if (!stream || !is_capturing(*stream)) return;
  fail(ErrorCode::capture, object,
       "it cannot be allocated or freed on a stream that is being captured; reserve it first");
}

}  // namespace cugfx::detail
