// One triangle that covers the target. The image's first row goes to the top on both APIs.

AT(0) out vec2 uv;

void main() {
  uv = vec2(VERTEX & 1, VERTEX >> 1) * 2.0;
  gl_Position = vec4(uv.x * 2.0 - 1.0, (1.0 - uv.y * 2.0) * SCREEN_UP, 0.0, 1.0);
}
