// What differs between the APIs. Both put clip y = -1 in an image's first row, and depth from 0 to 1 in its buffer.

#ifdef VULKAN
#define AT(index) layout(location = index)
#define BOUND layout(binding = 0)
#define VERTEX gl_VertexIndex
#define SCREEN_UP -1.0
#define CLIP_DEPTH(clip) clip.z
layout(push_constant) uniform Uniforms {
  mat4 transform;
  vec4 settings;
};
#else
#define AT(index)
#define BOUND
#define VERTEX gl_VertexID
#define SCREEN_UP 1.0
#define CLIP_DEPTH(clip) (2.0 * clip.z - clip.w)
uniform mat4 transform;
uniform vec4 settings;
#endif

