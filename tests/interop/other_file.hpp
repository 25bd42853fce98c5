#pragma once

#include <vector_types.h>

namespace cugfx::test {

using StepKernel = void (*)(int*);

/// A kernel with the same mangled name as one in `kernels_test.cu`. It multiplies by ten.
StepKernel step_from_other_file();

/// Written with no knowledge of cugfx.
__global__ void paint_raw(unsigned long long surface, const int* value, int width, int height);

}  // namespace cugfx::test
