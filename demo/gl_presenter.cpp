#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_opengl3.h>
#include <shaders/present.frag.glsl.h>
#include <shaders/present.vert.glsl.h>

#include <algorithm>

#include <cugfx/testing/gl_device.hpp>

#include "presenter.hpp"

namespace cugfx::demo {

namespace {

GLuint make_program() {
  const GLuint program = glCreateProgram();
  const auto attach = [program](GLenum stage, const char* source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  };
  attach(GL_VERTEX_SHADER, present_vert_glsl);
  attach(GL_FRAGMENT_SHADER, present_frag_glsl);
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) throw std::runtime_error("the OpenGL driver cannot build the demo's shaders");
  return program;
}

/// Its GL objects go when the GL context does.
class GlPresenter final : public Presenter {
 public:
  GlPresenter(const Window* window, Executor executor)
      : window_(window),
        headless_(window != nullptr ? nullptr
                                    : std::make_unique<testing::GlDevice>(testing::GlDeviceOptions{.debug = false})),
        context_(loader(), {.executor = executor}),
        image_(context_.create_image(image_desc(), {.access = Access::write_discard})) {
    gladLoadGL(loader());
    program_ = make_program();
    glGenVertexArrays(1, &no_vertices_);
    glGenFramebuffers(1, &off_screen_);
    glGenRenderbuffers(1, &off_screen_color_);
    if (!ImGui_ImplOpenGL3_Init("#version 330 core")) throw std::runtime_error("Dear ImGui cannot use OpenGL");
  }
  ~GlPresenter() override { ImGui_ImplOpenGL3_Shutdown(); }

  Context& context() override { return context_; }
  Image& image() override { return image_; }
  void prepare_ui() override { ImGui_ImplOpenGL3_NewFrame(); }

  void present(Extent extent, ImDrawData* ui) override {
    draw(window_ != nullptr ? 0 : off_screen(extent), extent, ui);
    if (window_ != nullptr) glfwSwapBuffers(window_->native());
  }

  Screenshot capture(Extent extent, ImDrawData* ui) override {
    draw(off_screen(extent), extent, ui);
    Screenshot shot{extent, std::vector<std::byte>(extent.count() * 4)};
    glReadPixels(0, 0, static_cast<GLsizei>(extent.width), static_cast<GLsizei>(extent.height), GL_RGBA,
                 GL_UNSIGNED_BYTE, shot.texels.data());
    // A GL framebuffer has its bottom row first.
    const auto row = [&](std::size_t y) {
      return std::span(shot.texels).subspan(y * extent.width * 4, extent.width * 4);
    };
    for (std::size_t y = 0; y < extent.height / 2; ++y) std::ranges::swap_ranges(row(y), row(extent.height - 1 - y));
    return shot;
  }

 private:
  [[nodiscard]] GLADloadfunc loader() const {
    return window_ != nullptr ? glfwGetProcAddress : testing::GlDevice::get_proc_address;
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

  void draw(GLuint framebuffer, Extent extent, ImDrawData* ui) const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, static_cast<GLsizei>(extent.width), static_cast<GLsizei>(extent.height));
    glUseProgram(program_);
    glBindVertexArray(no_vertices_);
    glBindTexture(GL_TEXTURE_2D, image_.native());
    glDrawArrays(GL_TRIANGLES, 0, 3);
    if (ui != nullptr) ImGui_ImplOpenGL3_RenderDrawData(ui);
  }

  const Window* window_;
  std::unique_ptr<testing::GlDevice> headless_;
  gl::Context context_;
  gl::Image image_;
  GLuint program_ = 0;
  GLuint no_vertices_ = 0;
  GLuint off_screen_ = 0;
  GLuint off_screen_color_ = 0;
  Extent off_screen_extent_;
};

}  // namespace

std::unique_ptr<Presenter> make_gl_presenter(const Window* window, Executor executor) {
  return std::make_unique<GlPresenter>(window, executor);
}

}  // namespace cugfx::demo
