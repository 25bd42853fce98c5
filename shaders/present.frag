// Sampling gives linear colour. The target is not an sRGB format, because Dear ImGui draws for one that is not.

#ifdef VULKAN
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
#else
uniform sampler2D image;
in vec2 uv;
#endif
layout(location = 0) out vec4 color;

void main() {
  vec3 linear = clamp(texture(image, uv).rgb, 0.0, 1.0);
  vec3 curve = 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055;
  color = vec4(mix(curve, linear * 12.92, lessThanEqual(linear, vec3(0.0031308))), 1.0);
}
