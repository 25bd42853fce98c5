// Points whose light adds up. settings.w is their gain, and alpha their brightness in stops.

AT(0) in vec3 world;
AT(1) in vec4 paint;
layout(location = 0) out vec4 color;

void main() { color = vec4(paint.rgb * settings.w * exp2(8.0 * paint.a), 0.0); }
