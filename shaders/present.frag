// Sampling gives linear colour. The target is not an sRGB format, because Dear ImGui draws for one that is not.
// settings.w is 1 for an image whose light has no upper limit.

BOUND uniform sampler2D image;
AT(0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  vec3 light = texture(image, uv).rgb;
  vec3 linear = clamp(mix(light, 1.0 - exp(-light), settings.w), 0.0, 1.0);
  vec3 curve = 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055;
  color = vec4(mix(curve, linear * 12.92, lessThanEqual(linear, vec3(0.0031308))), 1.0);
}
