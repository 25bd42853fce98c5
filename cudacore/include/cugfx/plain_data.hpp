#pragma once

#include <cuda_fp16.h>
#include <vector_types.h>

#include <array>
#include <type_traits>

namespace cugfx {

namespace detail {

template <class T, class... Candidates>
inline constexpr bool is_one_of = (std::is_same_v<T, Candidates> || ...);

template <class T>
inline constexpr bool is_cuda_vector =
    is_one_of<T, char1, char2, char3, char4, uchar1, uchar2, uchar3, uchar4, short1, short2, short3, short4, ushort1,
              ushort2, ushort3, ushort4, int1, int2, int3, int4, uint1, uint2, uint3, uint4, long1, long2, long3,
              ulong1, ulong2, ulong3, longlong1, longlong2, longlong3, float1, float2, float3, float4, double1, double2,
              double3, dim3, __half, __half2>;

/// CUDA's surface, texture and device-pointer handles are all `unsigned long long`; `std::uint64_t` is not.
template <class T>
inline constexpr bool may_be_cuda_handle = std::is_same_v<T, unsigned long long>;

template <class T>
concept MarkedPlain = requires { typename T::plain_data; };

}  // namespace detail

/// Whether a value holds no address or handle, and so means the same in every address space.
/// Mark a type of your own with the member `using plain_data = void;`, or specialise this.
template <class T>
inline constexpr bool is_plain_data =
    (std::is_arithmetic_v<T> && !detail::may_be_cuda_handle<T>) || std::is_enum_v<T> || std::is_empty_v<T> ||
    detail::is_cuda_vector<T> || detail::MarkedPlain<T>;

template <class T, std::size_t Size>
inline constexpr bool is_plain_data<std::array<T, Size>> = is_plain_data<T>;

}  // namespace cugfx
