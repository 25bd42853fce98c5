#include <initializer_list>

#include <cugfx/access.hpp>
#include <cugfx/internal/fail.hpp>
#include <cugfx/names.hpp>

namespace cugfx {

std::string_view to_string(Access access) {
  if (access == Access::read_only) return "read_only";
  return access == Access::write_discard ? "write_discard" : "read_write";
}

namespace {

struct Named {
  int value;
  const char* name;
};

std::string look_up(int value, const char* type, std::initializer_list<Named> names) {
  for (const Named& named : names) {
    if (named.value == value) return named.name;
  }
  return detail::text(type, '(', value, ')');
}

/// `whole` has the names of values that stand alone; any other value is spelt out from `bits`.
std::string join_bits(int value, const char* type, std::initializer_list<Named> whole,
                      std::initializer_list<Named> bits) {
  std::string joined;
  int rest = value;
  for (const Named& bit : bits) {
    if ((rest & bit.value) == 0) continue;
    joined += (joined.empty() ? "" : " | ") + std::string(bit.name);
    rest &= ~bit.value;
  }
  return rest == 0 && !joined.empty() ? joined : look_up(value, type, whole);
}

}  // namespace

#define N(value) (Named{value, #value})
#define CUGFX_NAMES(Enum, ...) \
  std::string name_of(Enum value) { return look_up(value, #Enum, {__VA_ARGS__}); }

CUGFX_NAMES(cudaAccessProperty, N(cudaAccessPropertyNormal), N(cudaAccessPropertyStreaming),
            N(cudaAccessPropertyPersisting))
CUGFX_NAMES(cudaChannelFormatKind, N(cudaChannelFormatKindSigned), N(cudaChannelFormatKindUnsigned),
            N(cudaChannelFormatKindFloat), N(cudaChannelFormatKindNone))
CUGFX_NAMES(cudaComputeMode, N(cudaComputeModeDefault), N(cudaComputeModeExclusive), N(cudaComputeModeProhibited),
            N(cudaComputeModeExclusiveProcess))
CUGFX_NAMES(cudaFuncAttribute, N(cudaFuncAttributeMaxDynamicSharedMemorySize),
            N(cudaFuncAttributePreferredSharedMemoryCarveout), N(cudaFuncAttributeClusterDimMustBeSet),
            N(cudaFuncAttributeRequiredClusterWidth), N(cudaFuncAttributeRequiredClusterHeight),
            N(cudaFuncAttributeRequiredClusterDepth), N(cudaFuncAttributeNonPortableClusterSizeAllowed),
            N(cudaFuncAttributeClusterSchedulingPolicyPreference))
CUGFX_NAMES(cudaFuncCache, N(cudaFuncCachePreferNone), N(cudaFuncCachePreferShared), N(cudaFuncCachePreferL1),
            N(cudaFuncCachePreferEqual))
CUGFX_NAMES(cudaGraphicsCubeFace, N(cudaGraphicsCubeFacePositiveX), N(cudaGraphicsCubeFaceNegativeX),
            N(cudaGraphicsCubeFacePositiveY), N(cudaGraphicsCubeFaceNegativeY), N(cudaGraphicsCubeFacePositiveZ),
            N(cudaGraphicsCubeFaceNegativeZ))
CUGFX_NAMES(cudaGraphicsMapFlags, N(cudaGraphicsMapFlagsNone), N(cudaGraphicsMapFlagsReadOnly),
            N(cudaGraphicsMapFlagsWriteDiscard))
CUGFX_NAMES(cudaLimit, N(cudaLimitStackSize), N(cudaLimitPrintfFifoSize), N(cudaLimitMallocHeapSize),
            N(cudaLimitDevRuntimeSyncDepth), N(cudaLimitDevRuntimePendingLaunchCount),
            N(cudaLimitMaxL2FetchGranularity), N(cudaLimitPersistingL2CacheSize))
CUGFX_NAMES(cudaMemRangeAttribute, N(cudaMemRangeAttributeReadMostly), N(cudaMemRangeAttributePreferredLocation),
            N(cudaMemRangeAttributeAccessedBy), N(cudaMemRangeAttributeLastPrefetchLocation),
            N(cudaMemRangeAttributePreferredLocationType), N(cudaMemRangeAttributePreferredLocationId),
            N(cudaMemRangeAttributeLastPrefetchLocationType), N(cudaMemRangeAttributeLastPrefetchLocationId))
CUGFX_NAMES(cudaMemoryAdvise, N(cudaMemAdviseSetReadMostly), N(cudaMemAdviseUnsetReadMostly),
            N(cudaMemAdviseSetPreferredLocation), N(cudaMemAdviseUnsetPreferredLocation), N(cudaMemAdviseSetAccessedBy),
            N(cudaMemAdviseUnsetAccessedBy))
CUGFX_NAMES(cudaMemoryType, N(cudaMemoryTypeUnregistered), N(cudaMemoryTypeHost), N(cudaMemoryTypeDevice),
            N(cudaMemoryTypeManaged))
CUGFX_NAMES(cudaResourceType, N(cudaResourceTypeArray), N(cudaResourceTypeMipmappedArray), N(cudaResourceTypeLinear),
            N(cudaResourceTypePitch2D))
CUGFX_NAMES(cudaSharedCarveout, N(cudaSharedmemCarveoutDefault), N(cudaSharedmemCarveoutMaxShared),
            N(cudaSharedmemCarveoutMaxL1))
CUGFX_NAMES(cudaTextureAddressMode, N(cudaAddressModeWrap), N(cudaAddressModeClamp), N(cudaAddressModeMirror),
            N(cudaAddressModeBorder))
CUGFX_NAMES(cudaTextureFilterMode, N(cudaFilterModePoint), N(cudaFilterModeLinear))
CUGFX_NAMES(cudaTextureReadMode, N(cudaReadModeElementType), N(cudaReadModeNormalizedFloat))
CUGFX_NAMES(libraryPropertyType, N(MAJOR_VERSION), N(MINOR_VERSION), N(PATCH_LEVEL))

std::string name_of(cudaGraphicsRegisterFlags value) {
  return join_bits(value, "cudaGraphicsRegisterFlags", {N(cudaGraphicsRegisterFlagsNone)},
                   {N(cudaGraphicsRegisterFlagsReadOnly), N(cudaGraphicsRegisterFlagsWriteDiscard),
                    N(cudaGraphicsRegisterFlagsSurfaceLoadStore), N(cudaGraphicsRegisterFlagsTextureGather)});
}

#ifdef CUGFX_HAS_EMULATION_ENUMS
CUGFX_NAMES(cudaEmulationMantissaControl, N(CUDA_EMULATION_MANTISSA_CONTROL_DYNAMIC),
            N(CUDA_EMULATION_MANTISSA_CONTROL_FIXED))
CUGFX_NAMES(cudaEmulationStrategy, N(CUDA_EMULATION_STRATEGY_DEFAULT), N(CUDA_EMULATION_STRATEGY_PERFORMANT),
            N(CUDA_EMULATION_STRATEGY_EAGER))

std::string name_of(cudaEmulationSpecialValuesSupport value) {
  return join_bits(value, "cudaEmulationSpecialValuesSupport",
                   {N(CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_DEFAULT), N(CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_NONE)},
                   {N(CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_INFINITY), N(CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_NAN)});
}
#endif

}  // namespace cugfx
