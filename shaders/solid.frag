// Faceted surfaces at dusk, seen from settings.xyz. Alpha makes one glow.

AT(0) in vec3 world;
AT(1) in vec4 paint;
layout(location = 0) out vec4 color;

void main() {
  vec3 to_eye = normalize(settings.xyz - world);
  vec3 normal = normalize(cross(dFdx(world), dFdy(world)));
  normal *= sign(dot(normal, to_eye));
  vec3 sun = normalize(vec3(0.7, 0.45, -0.5));
  vec3 light = vec3(2.4, 1.45, 0.8) * max(dot(normal, sun), 0.0) + vec3(0.10, 0.16, 0.34) * (1.2 + normal.y);
  float glint = pow(max(dot(reflect(-sun, normal), to_eye), 0.0), 40.0);
  float shelter = smoothstep(-1.2, 0.5, world.y);
  vec3 surface = paint.rgb * paint.rgb * (light * shelter + 60.0 * paint.a) + 0.8 * glint * shelter;
  float haze = 1.0 - exp(-0.0022 * dot(settings.xyz - world, settings.xyz - world));
  color = vec4(mix(surface, vec3(0.020, 0.028, 0.075), haze * (1.0 - 0.3 * paint.a)), 1.0);
}
