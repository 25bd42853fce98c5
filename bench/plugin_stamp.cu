// The plugin's caller brings this as PTX.

extern "C" __global__ void stamp(cudaSurfaceObject_t surface, int height, unsigned value) {
  const auto x = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
  const auto y = static_cast<int>((blockIdx.y * blockDim.y) + threadIdx.y);
  if (y < height) surf2Dwrite(uint4{value, value, value, value}, surface, x * 16, y);
}
