// The manual's recipes. Each runs on an OpenGL context with no window, and checks its own result.

#include <glad/gl.h>

#include <cstdio>
#include <cuda/atomic>
#include <deque>

#include <cugfx/kernels.hpp>
#include <cugfx/testing/headless.hpp>

namespace {

using Gfx = cugfx::testing::HeadlessGl;

constexpr int width = 64;
constexpr int height = 32;
constexpr int frames = 5;

void require(bool holds, const std::string& recipe) {
  if (!holds) throw std::runtime_error("this recipe gave a wrong result: " + recipe);
}

int last_red(Gfx& gfx, const cugfx::Image& image) {
  return std::to_integer<int>(gfx.read_back(image).bytes.at((image.extent().count() - 1) * 4));
}

struct Plot {
  __host__ __device__ float operator()(int x, int /*y*/, cugfx::View<const float> samples) const {
    return samples[static_cast<std::size_t>(x)] / 255;
  }
};

void upload_each_frame(Gfx& gfx) {
  const auto image = gfx.create_image({.extent = {width, height}});
  const auto read_sensor = [](int n) { return std::vector(width, static_cast<float>(n)); };

  auto samples = gfx.working_buffer<float>(width);
  cugfx::Graph frame;
  frame.for_each_pixel(image, Plot{}, samples);
  for (int n = 1; n <= frames; ++n) {
    samples.upload(read_sensor(n));
    gfx.run(frame);
  }
  require(last_red(gfx, image) == frames, "upload");
}

struct Increment {
  __host__ __device__ void operator()(std::size_t i, cugfx::View<unsigned> next,
                                      cugfx::View<const unsigned> previous) const {
    next[i] = previous[i] + 1;
  }
};

void read_a_result_back(Gfx& gfx) {
  auto counter = gfx.working_buffer<unsigned>(1);
  cugfx::Graph frame;
  frame.for_each(counter, Increment{}, counter, counter);
  std::vector<unsigned> shown;
  const auto show = [&](unsigned count) { shown.push_back(count); };

  std::deque<cugfx::ReadBack<unsigned>> pending;
  for (int n = 1; n <= frames; ++n) {
    gfx.run(frame);
    pending.push_back(gfx.start_read_back(counter));
    while (!pending.empty() && pending.front().ready()) {
      show(pending.front().get()[0]);
      pending.pop_front();
    }
  }
  for (const auto& late : pending) show(late.get()[0]);
  require(shown == std::vector<unsigned>{1, 2, 3, 4, 5}, "read back");
}

struct Ramp {
  __host__ __device__ float operator()(int x, int /*y*/) const { return static_cast<float>(x) / 255; }
};

void resize(Gfx& gfx) {
  GLuint framebuffer = 0;
  glCreateFramebuffers(1, &framebuffer);

  auto image = gfx.create_image({.extent = {width, height}});
  cugfx::Graph frame;
  frame.for_each_pixel(image, Ramp{});
  const auto on_resize = [&](int new_width, int new_height) {
    image.resize({new_width, new_height});
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, image.native(), 0);
  };

  for (const int new_width : {100, 0, 201}) {
    on_resize(new_width, height);
    gfx.run(frame);
    require(new_width == 0 || last_red(gfx, image) == new_width - 1, "resize");
  }
  glDeleteFramebuffers(1, &framebuffer);
}

void ping_pong(Gfx& gfx) {
  cugfx::PingPong state(gfx.working_buffer<unsigned>(width), gfx.working_buffer<unsigned>(width));
  cugfx::Graph frame;
  frame.for_each(state.next(), Increment{}, state.next(), state.previous());
  for (int n = 1; n <= frames; ++n) {
    gfx.run(frame);
    state.swap();
  }
  require(state.previous().download().back() == frames, "ping-pong");
}

struct DrawCommand {  // as glDrawArraysIndirect reads it
  unsigned vertices, instances, first_vertex, first_instance;
};

struct KeepVisible {
  __host__ __device__ void operator()(std::size_t i, const float2* all, float2* visible, DrawCommand* draw) const {
    if (fabsf(all[i].x) > 1 || fabsf(all[i].y) > 1) return;
    visible[cuda::atomic_ref<unsigned, cuda::thread_scope_device>(draw->vertices)++] = all[i];
  }
};

/// Returns how many points `draw` has OpenGL draw.
GLuint count_points(const cugfx::gl::Image& target, const std::function<void()>& draw) {
  const char* shader = "#version 330\nvoid main() { gl_Position = vec4(0, 0, 0, 1); }";
  const GLuint stage = glCreateShader(GL_VERTEX_SHADER);
  glShaderSource(stage, 1, &shader, nullptr);
  glCompileShader(stage);
  const GLuint program = glCreateProgram();
  glAttachShader(program, stage);
  glLinkProgram(program);
  glUseProgram(program);
  GLuint name = 0;
  glCreateVertexArrays(1, &name);
  glBindVertexArray(name);
  glCreateFramebuffers(1, &name);
  glNamedFramebufferTexture(name, GL_COLOR_ATTACHMENT0, target.native(), 0);
  glBindFramebuffer(GL_FRAMEBUFFER, name);
  glGenQueries(1, &name);
  glBeginQuery(GL_PRIMITIVES_GENERATED, name);
  draw();
  glEndQuery(GL_PRIMITIVES_GENERATED);
  GLuint points = 0;
  glGetQueryObjectuiv(name, GL_QUERY_RESULT, &points);
  return points;
}

void draw_a_variable_count(Gfx& gfx) {
  auto points = gfx.working_buffer<float2>(4);
  points.upload(std::vector<float2>{{0, 0}, {2, 0}, {0.5f, -1}, {0, -3}});
  const GLuint drawn = count_points(gfx.create_image({.extent = {1, 1}}), [&] {
    auto visible = gfx.create_buffer<float2>({.count = points.size()});
    auto command = gfx.create_buffer<DrawCommand>({.count = 1});
    cugfx::Graph frame;
    frame.fill(command, DrawCommand{.vertices = 0, .instances = 1});
    frame.for_each(points, KeepVisible{}, points, visible, command);

    gfx.run(frame);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, command.native());
    glDrawArraysIndirect(GL_POINTS, nullptr);
  });
  require(drawn == 2, "indirect draw");
}

void show_a_decoders_frame(Gfx& gfx) {
  const auto image = gfx.create_image({.extent = {width, height}});
  constexpr std::size_t pitch = 256;
  constexpr std::size_t bytes = pitch * height * 3 / 2;
  // The decoder has two surfaces. The first is mid-grey, and the second white.
  std::vector<std::uint8_t> contents(2 * bytes, 128);
  std::fill_n(&contents[bytes], pitch * height, 235);
  auto surfaces = gfx.working_buffer<std::uint8_t>(contents.size());
  surfaces.upload(contents);

  cugfx::Graph frame;
  const auto decoded = frame.param(std::span<const std::uint8_t>());
  cugfx::kernels::yuv_to_image(frame, image, decoded, {.row_pitch = pitch});
  const auto on_decoded = [&](const std::uint8_t* surface, cudaStream_t stream) {
    decoded.set({surface, pitch * height * 3 / 2});
    gfx.run(frame, stream);
  };

  on_decoded(surfaces.view().data(), cudaStreamLegacy);
  require(last_red(gfx, image) == 130, "decoder");
  on_decoded(surfaces.view().data() + bytes, cudaStreamLegacy);
  require(last_red(gfx, image) == 255, "decoder");
}

void resolve_multisampling(Gfx& gfx) {
  GLuint samples = 0;
  glCreateRenderbuffers(1, &samples);
  glNamedRenderbufferStorageMultisample(samples, 4, GL_RGBA16F, width, height);
  GLuint multisampled = 0;
  glCreateFramebuffers(1, &multisampled);
  glNamedFramebufferRenderbuffer(multisampled, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, samples);
  glClearNamedFramebufferfv(multisampled, GL_COLOR, 0, std::array{3.0f, 0.0f, 0.0f, 1.0f}.data());
  const auto shown = gfx.create_image({.extent = {width, height}});

  const auto resolved = gfx.create_image({.extent = {width, height}, .format = cugfx::Format::rgba16_float});
  GLuint target = 0;
  glCreateFramebuffers(1, &target);
  glNamedFramebufferTexture(target, GL_COLOR_ATTACHMENT0, resolved.native(), 0);
  cugfx::Graph frame;
  cugfx::kernels::tone_map(frame, shown, resolved, cugfx::kernels::ToneCurve::reinhard);

  // In each frame, after the scene is drawn:
  glBlitNamedFramebuffer(multisampled, target, 0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                         GL_NEAREST);
  gfx.run(frame);
  require(last_red(gfx, shown) == 191, "multisampling");
}

}  // namespace

int main() try {
  for (const auto recipe : {upload_each_frame, read_a_result_back, resize, ping_pong, draw_a_variable_count,
                            show_a_decoders_frame, resolve_multisampling}) {
    Gfx gfx;
    gladLoadGL(cugfx::testing::GlDevice::get_proc_address);
    recipe(gfx);
    const std::vector<std::string> messages = gfx.graphics().take_messages();
    if (!messages.empty()) throw std::runtime_error(messages.front());
  }
  std::puts("every recipe works");
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
