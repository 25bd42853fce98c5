#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <imgui_impl_opengl3.h>
#include <shaders/geometry.vert.glsl.h>
#include <shaders/glow.frag.glsl.h>
#include <shaders/present.frag.glsl.h>
#include <shaders/present.vert.glsl.h>
#include <shaders/solid.frag.glsl.h>

#include <bit>

#include <cugfx/testing/gl_device.hpp>

#include "renderer.hpp"
#include "window.hpp"

namespace cugfx::demo {

namespace {

GLuint make_program(const char* vertex, const char* fragment) {
  const GLuint program = glCreateProgram();
  const auto attach = [program](GLenum stage, const char* source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  };
  attach(GL_VERTEX_SHADER, vertex);
  attach(GL_FRAGMENT_SHADER, fragment);
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) throw std::runtime_error("the OpenGL driver cannot build the demo's shaders");
  return program;
}

void use_program(GLuint program, const Uniforms& uniforms, Extent viewport) {
  glViewport(0, 0, static_cast<GLsizei>(viewport.width), static_cast<GLsizei>(viewport.height));
  glUseProgram(program);
  glUniformMatrix4fv(glGetUniformLocation(program, "transform"), 1, GL_FALSE, uniforms.transform.data());
  glUniform4fv(glGetUniformLocation(program, "settings"), 1, &uniforms.settings.x);
}

/// Its GL objects go when the GL context does.
class GlRenderer final : public Renderer {
 public:
  explicit GlRenderer(const Window* window)
      : window_(window),
        headless_(window != nullptr ? nullptr
                                    : std::make_unique<testing::GlDevice>(testing::GlDeviceOptions{.debug = false})) {
    gladLoadGL(loader());
    present_ = make_program(present_vert_glsl, present_frag_glsl);
    glow_ = make_program(geometry_vert_glsl, glow_frag_glsl);
    solid_ = make_program(geometry_vert_glsl, solid_frag_glsl);
    glGenVertexArrays(1, &no_vertices_);
    glGenVertexArrays(1, &vertices_);
    glGenFramebuffers(1, &scene_);
    glGenFramebuffers(1, &off_screen_);
    glGenRenderbuffers(1, &off_screen_color_);
    if (!ImGui_ImplOpenGL3_Init("#version 330 core")) throw std::runtime_error("Dear ImGui cannot use OpenGL");
  }
  ~GlRenderer() override { ImGui_ImplOpenGL3_Shutdown(); }

  void open_context(Executor executor) override {
    context_ = std::make_unique<gl::Context>(loader(), RunnerOptions{.executor = executor});
  }
  Context& context() override { return *context_; }
  Image create_image(const ImageDesc& desc, const Sharing& sharing) override {
    return context_->create_image(desc, sharing);
  }
  Buffer<Vertex> create_vertices(std::size_t count, const Sharing& sharing) override {
    return context_->create_buffer<Vertex>({count, "vertices"}, sharing);
  }

  void draw(const Drawing& drawing) override {
    const bool solid = drawing.depth != nullptr;
    attach(gl::native_name(drawing.color), solid ? gl::native_name(*drawing.depth) : 0);
    glClearBufferfv(GL_COLOR, 0, &drawing.background.x);
    glClear(GL_DEPTH_BUFFER_BIT);
    use_program(solid ? solid_ : glow_, drawing.uniforms, drawing.color.extent());
    glBindVertexArray(vertices_);
    glBindBuffer(GL_ARRAY_BUFFER, gl::native_name(drawing.vertices));
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), nullptr);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(Vertex),
                          std::bit_cast<void*>(offsetof(Vertex, color)));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glBlendFunc(GL_ONE, GL_ONE);
    glEnable(solid ? GL_DEPTH_TEST : GL_BLEND);
    glDrawArrays(solid ? GL_TRIANGLES : GL_POINTS, 0, static_cast<GLsizei>(drawing.vertices.size()));
    glDisable(solid ? GL_DEPTH_TEST : GL_BLEND);
    attach(0, 0);
  }

  void prepare_ui() override { ImGui_ImplOpenGL3_NewFrame(); }

  void present(const Image& picture, Extent extent, ImDrawData* ui, bool vsync) override {
    show(picture, window_ != nullptr ? 0 : off_screen(extent), extent, ui);
    if (window_ != nullptr) window_->swap_buffers(vsync);
  }

  testing::Pixels capture(const Image& picture, Extent extent, ImDrawData* ui) override {
    show(picture, off_screen(extent), extent, ui);
    testing::Pixels shot{extent, Format::rgba8_unorm, std::vector<std::byte>(extent.count() * 4)};
    glReadPixels(0, 0, static_cast<GLsizei>(extent.width), static_cast<GLsizei>(extent.height), GL_RGBA,
                 GL_UNSIGNED_BYTE, shot.bytes.data());
    detail::turn_upside_down(shot);
    return shot;
  }

 private:
  [[nodiscard]] GLADloadfunc loader() const {
    return window_ != nullptr ? glfwGetProcAddress : testing::GlDevice::get_proc_address;
  }

  void attach(GLuint color, GLuint depth) const {
    glBindFramebuffer(GL_FRAMEBUFFER, scene_);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, color, 0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth, 0);
  }

  GLuint off_screen(Extent extent) {
    if (std::exchange(off_screen_extent_, extent) == extent) return off_screen_;
    glBindRenderbuffer(GL_RENDERBUFFER, off_screen_color_);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, static_cast<GLsizei>(extent.width),
                          static_cast<GLsizei>(extent.height));
    glBindFramebuffer(GL_FRAMEBUFFER, off_screen_);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, off_screen_color_);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
      throw std::runtime_error("OpenGL cannot draw at " + to_string(extent));
    }
    return off_screen_;
  }

  void show(const Image& picture, GLuint framebuffer, Extent extent, ImDrawData* ui) const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    use_program(present_, presenting(picture), extent);
    glBindVertexArray(no_vertices_);
    glBindTexture(GL_TEXTURE_2D, gl::native_name(picture));
    glDrawArrays(GL_TRIANGLES, 0, 3);
    if (ui != nullptr) ImGui_ImplOpenGL3_RenderDrawData(ui);
  }

  const Window* window_;
  std::unique_ptr<testing::GlDevice> headless_;
  std::unique_ptr<gl::Context> context_;
  GLuint present_ = 0;
  GLuint glow_ = 0;
  GLuint solid_ = 0;
  GLuint no_vertices_ = 0;
  GLuint vertices_ = 0;
  GLuint scene_ = 0;
  GLuint off_screen_ = 0;
  GLuint off_screen_color_ = 0;
  Extent off_screen_extent_;
};

}  // namespace

std::unique_ptr<Renderer> make_gl_renderer(const Window* window) { return std::make_unique<GlRenderer>(window); }

}  // namespace cugfx::demo
