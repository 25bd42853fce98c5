// A C program that loads the plugin, named by its argument, and tone-maps one OpenGL texture into another.

#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <cugfx.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static void* plugin;

static cugfx_function find(const char* name) {
  cugfx_function function = nullptr;
  *(void**)&function = dlsym(plugin, name);
  return function;
}

#define CALL(name) ((typeof(&(name)))find(#name))

static void must(cugfx_status status) {
  if (status == CUGFX_OK) return;
  fprintf(stderr, "%s\n", CALL(cugfx_last_error)());
  exit(1);
}

static GLuint make_texture(GLint format, const float* texel) {
  GLuint name = 0;
  glGenTextures(1, &name);
  glBindTexture(GL_TEXTURE_2D, name);
  glTexImage2D(GL_TEXTURE_2D, 0, format, 1, 1, 0, GL_RGBA, GL_FLOAT, texel);
  return name;
}

static cugfx_context* open_context() {
  cugfx_context* gfx = nullptr;
  const cugfx_context_desc on_cpu = {.struct_size = sizeof on_cpu, .executor = CUGFX_EXECUTOR_HOST};
  const cugfx_status status = CALL(cugfx_gl_context_create)(glfwGetProcAddress, nullptr, &gfx);
  must(status == CUGFX_NO_CUDA_DEVICE ? CALL(cugfx_gl_context_create)(glfwGetProcAddress, &on_cpu, &gfx) : status);
  return gfx;
}

int main(int argc, char** argv) {
  plugin = dlopen(argc > 1 ? argv[1] : "libcugfx.so", RTLD_NOW);
  if (plugin == nullptr || glfwInit() == GLFW_FALSE) {
    fprintf(stderr, "%s\n", plugin == nullptr ? dlerror() : "cannot open a window");
    return 1;
  }
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwMakeContextCurrent(glfwCreateWindow(1, 1, "plugin client", nullptr, nullptr));
  if (gladLoadGL(glfwGetProcAddress) == 0) return 1;
  constexpr float light[4] = {8, 0.5f, 0, 1};
  const GLuint hdr_texture = make_texture(GL_RGBA32F, light);
  const GLuint shown_texture = make_texture(GL_RGBA8, nullptr);
  cugfx_context* gfx = open_context();

  cugfx_resource* hdr = nullptr;
  cugfx_resource* shown = nullptr;
  cugfx_param* exposure = nullptr;
  cugfx_graph* frame = nullptr;
  constexpr float half = 0.5f;
  must(CALL(cugfx_gl_register_texture)(gfx, hdr_texture, nullptr, &hdr));
  must(CALL(cugfx_gl_register_texture)(gfx, shown_texture, nullptr, &shown));
  must(CALL(cugfx_param_create)(&half, sizeof half, &exposure));
  must(CALL(cugfx_graph_create)("frame", &frame));
  must(CALL(cugfx_graph_add_tone_map)(frame, shown, hdr, CUGFX_TONE_REINHARD, exposure));
  must(CALL(cugfx_run)(gfx, frame, nullptr));

  unsigned char pixel[4] = {};
  glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
  printf("pixel: %d %d %d\n", pixel[0], pixel[1], pixel[2]);
  void* const handles[] = {frame, exposure, shown, hdr, gfx};
  for (size_t i = 0; i < sizeof handles / sizeof *handles; ++i) must(CALL(cugfx_destroy)(handles[i]));
  glfwTerminate();
  return dlclose(plugin);
}
