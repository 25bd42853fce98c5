layout(location = 0) in vec3 position;
layout(location = 1) in vec4 tint;
AT(0) out vec3 world;
AT(1) out vec4 paint;

void main() {
  world = position;
  paint = tint;
  vec4 clip = transform * vec4(position, 1.0);
  gl_Position = vec4(clip.xy, CLIP_DEPTH(clip), clip.w);
  gl_PointSize = 1.0;
}
