#pragma once

// `name_of(value)` returns the name that CUDA's headers give to a value of one of these enums, such as
// "cudaMemoryTypeManaged". For a value that has no name, it returns the enum's name and the number.

#include <cuda_runtime_api.h>
#include <library_types.h>

#include <string>

// clang-format off
#define CUGFX_NAMED_ENUMS(ENUM) \
  ENUM(cudaAccessProperty) ENUM(cudaChannelFormatKind) ENUM(cudaComputeMode) ENUM(cudaFuncAttribute) \
  ENUM(cudaFuncCache) ENUM(cudaGraphicsCubeFace) ENUM(cudaGraphicsMapFlags) ENUM(cudaLimit) \
  ENUM(cudaMemRangeAttribute) ENUM(cudaMemoryAdvise) ENUM(cudaMemoryType) ENUM(cudaResourceType) \
  ENUM(cudaSharedCarveout) ENUM(cudaTextureAddressMode) ENUM(cudaTextureFilterMode) ENUM(cudaTextureReadMode) \
  ENUM(libraryPropertyType)
// clang-format on

namespace cugfx {

#define CUGFX_DECLARE(Enum) std::string name_of(Enum value);
CUGFX_NAMED_ENUMS(CUGFX_DECLARE)
/// For a combination of flags, the names are joined by " | ".
CUGFX_DECLARE(cudaGraphicsRegisterFlags)

#ifdef CUGFX_HAS_EMULATION_ENUMS
CUGFX_DECLARE(cudaEmulationMantissaControl)
CUGFX_DECLARE(cudaEmulationSpecialValuesSupport)
CUGFX_DECLARE(cudaEmulationStrategy)
#endif
#undef CUGFX_DECLARE

}  // namespace cugfx

#undef CUGFX_NAMED_ENUMS
