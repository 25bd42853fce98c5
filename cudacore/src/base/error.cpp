#include <iostream>

#include <cugfx/error.hpp>
#include <cugfx/internal/fail.hpp>
#include <cugfx/log.hpp>

namespace cugfx {

namespace {

std::string compose(std::string_view object, std::string_view problem) {
  return object.empty() ? std::string(problem) : detail::text('\'', object, "': ", problem);
}

ErrorCode code_of(cudaError_t status) {
  switch (status) {
    case cudaErrorMemoryAllocation:
      return ErrorCode::out_of_memory;
    case cudaErrorNoDevice:
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
      return ErrorCode::no_cuda_device;
    default:
      return ErrorCode::cuda;
  }
}

}  // namespace

std::string_view to_string(ErrorCode code) {
  switch (code) {
      // clang-format off
    case ErrorCode::invalid_argument:   return "invalid_argument";
    case ErrorCode::out_of_range:       return "out_of_range";
    case ErrorCode::too_large:          return "too_large";
    case ErrorCode::out_of_memory:      return "out_of_memory";
    case ErrorCode::no_cuda_device:     return "no_cuda_device";
    case ErrorCode::unsupported_format: return "unsupported_format";
    case ErrorCode::unsupported_route:  return "unsupported_route";
    case ErrorCode::unsupported_pass:   return "unsupported_pass";
    case ErrorCode::unreachable_memory: return "unreachable_memory";
    case ErrorCode::access_denied:      return "access_denied";
    case ErrorCode::already_mapped:     return "already_mapped";
    case ErrorCode::not_mapped:         return "not_mapped";
    case ErrorCode::wrong_context:      return "wrong_context";
    case ErrorCode::no_context:         return "no_context";
    case ErrorCode::timeout:            return "timeout";
    case ErrorCode::cuda:               return "cuda";
    case ErrorCode::vulkan:             return "vulkan";
    case ErrorCode::opengl:             return "opengl";
    case ErrorCode::capture:            return "capture";
      // clang-format on
  }
  return "unknown";
}

Error::Error(ErrorCode code, std::string_view object, std::string_view problem)
    : std::runtime_error(compose(object, problem)), code_(code), object_length_(object.size()) {}

std::string_view Error::object() const noexcept { return {what() + 1, object_length_}; }

void check(cudaError_t status, std::string_view action, std::string_view object) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  detail::fail(code_of(status), object, "cannot ", action, ": ", cudaGetErrorString(status), " (",
               cudaGetErrorName(status), ')');
}

void log_to_stderr(std::string_view message) { std::cerr << "cugfx: " << message << '\n'; }

}  // namespace cugfx
