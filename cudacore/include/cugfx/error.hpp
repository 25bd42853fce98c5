#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cugfx {

/// Says what kind of failure an `Error` reports. The numbers are stable: codes may be added, but none ever changes.
enum class ErrorCode : std::uint8_t {
  invalid_argument = 1,
  out_of_range = 2,
  too_large = 3,
  out_of_memory = 4,
  no_cuda_device = 5,
  unsupported_format = 6,
  unsupported_route = 7,
  unsupported_pass = 8,
  unreachable_memory = 9,
  access_denied = 10,
  already_mapped = 11,
  not_mapped = 12,
  wrong_context = 13,
  no_context = 14,
  timeout = 15,
  cuda = 16,
  vulkan = 17,
  opengl = 18,
  capture = 19,
};

std::string_view to_string(ErrorCode code);

/// The only type of exception that cugfx throws. `what()` is one line that names the object, the fault and the remedy.
/// Where a comment says that a call "throws `out_of_range`", it means an `Error` with that `ErrorCode`.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, std::string_view object, std::string_view problem);

  [[nodiscard]] ErrorCode code() const noexcept { return code_; }
  /// Returns the name of the resource or pass concerned, or an empty string. The view lasts as long as this error.
  [[nodiscard]] std::string_view object() const noexcept;

 private:
  ErrorCode code_;
  std::size_t object_length_;
};

/// Throws an `Error` unless `status` is `cudaSuccess`, and clears CUDA's last error when it does. The message reads
/// "'object': cannot action", followed by CUDA's reason, so `action` is a phrase such as "launch the kernel".
void check(cudaError_t status, std::string_view action, std::string_view object = {});

}  // namespace cugfx
