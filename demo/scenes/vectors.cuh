#pragma once

// Arithmetic on CUDA's vector types, for the scenes.

#include <cuda_runtime.h>

#include <cmath>

namespace cugfx::demo {

// clang-format off
__host__ __device__ inline float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
__host__ __device__ inline float2 operator-(float2 a, float2 b) { return {a.x - b.x, a.y - b.y}; }
__host__ __device__ inline float2 operator*(float2 a, float s) { return {a.x * s, a.y * s}; }
__host__ __device__ inline float dot(float2 a, float2 b) { return (a.x * b.x) + (a.y * b.y); }

__host__ __device__ inline float3 operator+(float3 a, float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
__host__ __device__ inline float3 operator-(float3 a, float3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
__host__ __device__ inline float3 operator*(float3 a, float s) { return {a.x * s, a.y * s, a.z * s}; }
__host__ __device__ inline float dot(float3 a, float3 b) { return (a.x * b.x) + (a.y * b.y) + (a.z * b.z); }
__host__ __device__ inline float3 operator*(float3 a, float3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
__host__ __device__ inline float3 cross(float3 a, float3 b) { return {(a.y * b.z) - (a.z * b.y), (a.z * b.x) - (a.x * b.z), (a.x * b.y) - (a.y * b.x)}; }
__host__ __device__ inline float3 rgb(float4 c) { return {c.x, c.y, c.z}; }
// clang-format on

template <class Vector>
__host__ __device__ float length(Vector v) {
  return sqrtf(dot(v, v));
}

__host__ __device__ inline float3 normalize(float3 v) { return v * (1 / length(v)); }

inline constexpr float turn = 6.2831853f;

/// Numbers from 0 to 1 that depend only on the seed.
struct Random {
  unsigned state;

  __host__ __device__ float operator()() {
    unsigned bits = state += 0x9e3779b9U;
    bits = (bits ^ (bits >> 16U)) * 0x85ebca6bU;
    bits = (bits ^ (bits >> 13U)) * 0xc2b2ae35U;
    state = bits ^ (bits >> 16U);
    return static_cast<float>(state >> 8U) * 0x1p-24f;
  }

  __host__ __device__ float3 direction() {
    const float z = (2 * (*this)()) - 1;
    const float angle = turn * (*this)();
    return {sqrtf(1 - (z * z)) * cosf(angle), sqrtf(1 - (z * z)) * sinf(angle), z};
  }
};

template <class T>
__host__ __device__ T mix(T from, T to, float weight) {
  return from + ((to - from) * weight);
}

template <class T>
__host__ __device__ T clamp(T value, T least, T most) {
  if (value < least) return least;
  return value > most ? most : value;
}

/// The centre of a pixel, from (0, 0) to (1, 1).
__host__ __device__ inline float2 centre(int x, int y, int width, int height) {
  return {(static_cast<float>(x) + 0.5f) / static_cast<float>(width),
          (static_cast<float>(y) + 0.5f) / static_cast<float>(height)};
}

}  // namespace cugfx::demo
