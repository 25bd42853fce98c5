#pragma once

#include <cuda_runtime_api.h>

// nvcc only warns when a `__host__ __device__` lambda calls a host function, and leaves the call out of the kernel. So
// the functions that a functor might call on something that it has captured are compiled for the device too, as an
// instruction that does not exist. The build then stops, with its name in the message.
#ifdef __CUDA_ARCH__
#define CUGFX_HOST_ONLY(...)                                                                \
  asm volatile("cugfx_pass_a_Param_Buffer_or_Image_as_an_argument_and_do_not_capture_it;"); \
  __builtin_unreachable()
#else
#define CUGFX_HOST_ONLY(...) return __VA_ARGS__
#endif
