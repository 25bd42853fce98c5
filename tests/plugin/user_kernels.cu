// Compiled apart, to PTX and to a cubin, as a user of the plugin would.

extern "C" __global__ void paint(unsigned char green, cudaSurfaceObject_t surface, int3 extent, const float* blue) {
  const auto x = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
  const auto y = static_cast<int>((blockIdx.y * blockDim.y) + threadIdx.y);
  const uchar4 texel{static_cast<unsigned char>(x + y), green, static_cast<unsigned char>(*blue), 255};
  if (x < extent.x && y < extent.y) surf2Dwrite(texel, surface, x * 4, y);
}

extern "C" __global__ void sample(float* out, cudaTextureObject_t texture, float2 at) {
  *out = 255 * tex2D<float4>(texture, at.x, at.y).x;
}
