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
__host__ __device__ inline float3 rgb(float4 c) { return {c.x, c.y, c.z}; }
// clang-format on

template <class Vector>
__host__ __device__ float length(Vector v) {
  return sqrtf(dot(v, v));
}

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
