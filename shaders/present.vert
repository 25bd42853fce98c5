// One triangle that covers the target. The image's first row goes to the top on both APIs.

#ifdef VULKAN
#define VERTEX gl_VertexIndex
#define UP -1.0
layout(location = 0)
#else
#define VERTEX gl_VertexID
#define UP 1.0
#endif
out vec2 uv;

void main() {
  uv = vec2(VERTEX & 1, VERTEX >> 1) * 2.0;
  gl_Position = vec4(uv.x * 2.0 - 1.0, (1.0 - uv.y * 2.0) * UP, 0.0, 1.0);
}
