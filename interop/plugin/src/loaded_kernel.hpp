#pragma once

#include <span>
#include <vector>

#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/device.hpp>
#include <cugfx/internal/cuda_support.hpp>

#include "handles.hpp"

namespace cugfx::plugin {

/// A kernel that was compiled apart from the program. Both device executors can launch it.
class LoadedKernel final : public Object {
 public:
  static constexpr std::string_view noun = "kernel";

  LoadedKernel(Device device, std::span<const std::byte> code, std::string entry);
  ~LoadedKernel() override;

  [[nodiscard]] const void* function() const { return kernel_; }
  [[nodiscard]] const std::string& name() const { return entry_; }
  [[nodiscard]] const std::vector<detail::KernelParameter>& parameters() const { return parameters_; }

 private:
  Device device_;
  std::vector<std::byte> code_;
  std::string entry_;
  detail::CudaOwner<cudaLibrary_t, cudaLibraryUnload> library_;
  cudaKernel_t kernel_{};
  std::vector<detail::KernelParameter> parameters_;
};

}  // namespace cugfx::plugin
