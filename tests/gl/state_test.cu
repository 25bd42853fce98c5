// OpenGL objects and state as applications really have them.

#include <glad/gl.h>

#include <EGL/egl.h>

#include <random>

#include <cugfx/kernels.hpp>

#include "support/gl_renderer.hpp"
#include "support/interop_test.hpp"
#include "support/stamps.cuh"

namespace cugfx::test {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

constexpr float4 green{0, 1, 0, 1};

struct AddOne {
  __host__ __device__ void operator()(int x, int y, int z, SurfaceView image) const {
    image.store(x, y, z, {image.load(x, y, z).x + 1});
  }
};

struct Increment {
  __host__ __device__ void operator()(std::size_t i, View<unsigned> words) const { ++words[i]; }
};

struct Count {
  __host__ __device__ void operator()(std::size_t i, View<int> calls) const { calls[i] = 1; }
};

class GlState : public InteropTest {
 protected:
  gl::Context& context() { return static_cast<GlRenderer&>(renderer()).context(); }
  /// The fastest route that the combination allows.
  static Sharing any_route() { return zero_copy() ? Sharing{} : sharing(); }

  static GLuint make_layers(GLenum target) {
    GLuint texture = 0;
    glCreateTextures(target, 1, &texture);
    target == GL_TEXTURE_CUBE_MAP ? glTextureStorage2D(texture, 2, GL_RGBA8, 4, 4)
                                  : glTextureStorage3D(texture, 2, GL_RGBA8, 4, 4, 6);
    for (int level = 0; level < 2; ++level) glClearTexImage(texture, level, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    return texture;
  }

  static GLuint make_view(GLuint texture, GLuint level, GLuint layer) {
    GLuint view = 0;
    glGenTextures(1, &view);
    glTextureView(view, GL_TEXTURE_2D, texture, GL_RGBA8, level, 1, layer, 1);
    return view;
  }

  /// The first texel of each of six layers.
  static std::vector<unsigned> first_texels(GLuint texture, int level) {
    std::vector<unsigned> texels(6);
    for (std::size_t layer = 0; layer < texels.size(); ++layer)
      glGetTextureSubImage(texture, level, 0, 0, static_cast<int>(layer), 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, 4,
                           &texels[layer]);
    return texels;
  }
};
CUGFX_ON_COMBINATIONS(GlState,
                      [](const Combination& each) { return each.api == Api::gl && each.route != Route::external; });

using GlReadBacks = GlState;
CUGFX_ON_COMBINATIONS(GlReadBacks, [](const Combination& each) { return each.api == Api::gl; });

TEST_P(GlReadBacks, OfAnImageSeeTheRunAfterAnUpload) {
  for (const ImageDesc& desc : {ImageDesc{{8, 8}},
                                {{300, 200}},
                                {.extent = {8, 8}, .layers = 3, .levels = 2},
                                {.extent = {4, 4, 4}, .kind = ArrayKind::volume}}) {
    const auto whole = share_as({desc.extent, Format::r32_float, desc.kind, desc.layers, desc.levels}, Owner::cugfx);
    const Image image = whole->level(desc.levels - 1);
    Graph graph;
    graph.for_each(Volume{image}, AddOne{}, image);
    for (const float value : {10.0f, 20.0f, 30.0f}) {
      const std::vector<float> texels(renderer().read_level(*whole, desc.levels - 1).size() / sizeof(float), value);
      renderer().write_level(*whole, desc.levels - 1, std::as_bytes(std::span(texels)));
      run(graph);
      EXPECT_TRUE(test::shows(renderer().read_level(*whole, desc.levels - 1), whole_extent(image), image.format(),
                              uniform({value + 1, 0, 0, 1})));
    }
  }
}

TEST_P(GlReadBacks, OfABufferSeeEveryRun) {
  for (const std::size_t count : {1U, 64U, 300'000U}) {
    const Slice<unsigned> words = renderer().share_words(count, sharing());
    Graph graph;
    graph.for_each(words, Increment{}, words);
    for (unsigned value = 10; value <= 50; value += 10) {
      renderer().fill_words(words, 0, count, value);
      for (unsigned runs = 1; runs <= 2; ++runs) {
        run(graph);
        EXPECT_EQ(std::ranges::count(renderer().read_words(words), value + runs), count);
      }
    }
  }
}

// NVIDIA's driver reorders such uploads if a registered buffer is given map flags. The letters stand for a small and a
// large upload, reading the buffer or the texture through OpenGL, and a run that reads the image, or reads or writes
// the buffer.
TEST_P(GlReadBacks, OfABufferSeeOverlappingUploadsInTheirOrder) {
  constexpr std::size_t size = 4096;
  constexpr unsigned delay_us = 200;
  std::minstd_rand random(static_cast<unsigned>(GTEST_FLAG_GET(random_seed)));
  for (const Sharing& image_sharing : {sharing(), any_route()}) {
    const Slice<unsigned> words = renderer().share_words(size, sharing());
    const Image image = context().create_image({{8, 8}}, image_sharing);
    const Buffer<unsigned> sink = context().working_buffer<unsigned>(size);
    Graph reads_image;
    reads_image.for_each(1, LogTexel{}, sink, image, 0U, delay_us);
    Graph reads_buffer;
    reads_buffer.copy(sink, words);
    Graph writes_buffer;
    writes_buffer.for_each(words, Increment{}, words);
    std::vector<unsigned> expected(size);
    std::string story;
    for (unsigned step = 1; step <= 1000; ++step) {
      const char action = std::string_view("uuuuUUgggiiirrwt").at(random() % 16);
      story += action;
      if (action == 'u' || action == 'U') {
        const std::size_t count = 1 + (random() % (action == 'u' ? 400 : 1600));
        const std::size_t first = size - count - (random() % 500);
        renderer().fill_words(words, first, count, step << 16U);
        std::ranges::fill(std::span(expected).subspan(first, count), step << 16U);
      } else if (action == 'g') {
        ASSERT_TRUE(renderer().read_words(words) == expected) << "after " << story;
      } else if (action == 't') {
        std::ignore = renderer().read_level(image, 0);
      } else if (action == 'w') {
        run(writes_buffer);
        for (unsigned& word : expected) ++word;
      } else {
        run(action == 'i' ? reads_image : reads_buffer);
      }
    }
  }
}

TEST_P(GlState, AViewIsTheLayerAndLevelThatItShows) {
  for (const GLenum target : {GLenum{GL_TEXTURE_2D_ARRAY}, GLenum{GL_TEXTURE_CUBE_MAP}}) {
    const GLuint texture = make_layers(target);
    Immediate().fill(context().register_texture(make_view(texture, 0, 3), any_route()), red);
    Immediate().fill(context().register_texture(make_view(texture, 1, 0), any_route()), green);
    EXPECT_THAT(first_texels(texture, 0), ElementsAre(0, 0, 0, 0xff0000ff, 0, 0));
    EXPECT_THAT(first_texels(texture, 1), ElementsAre(0xff00ff00, 0, 0, 0, 0, 0));
  }
}

TEST_P(GlState, AViewAndItsOwnTextureAreRefusedInOneRunButNotAnotherTexture) {
  const GLuint texture = make_layers(GL_TEXTURE_2D_ARRAY);
  const Image view = context().register_texture(make_view(texture, 0, 2), any_route());
  const Image own = context().register_texture(texture, any_route());
  const Image other = context().register_texture(make_layers(GL_TEXTURE_2D_ARRAY), any_route());
  EXPECT_THAT(first_texels(texture, 0), Each(0));
  Graph graph;
  graph.fill(view, red);
  graph.copy(other.slice(1), view);
  run(graph);
  EXPECT_THAT(first_texels(gl::native_name(other), 0), ElementsAre(0, 0xff0000ff, 0, 0, 0, 0));
  graph.copy(other.slice(0), own.slice(2));
  EXPECT_ERROR(invalid_argument, "the same contents", gfx().run(graph));
}

TEST_P(GlState, TheHostAndKernelsTakeTurnsOnAPersistentlyMappedBuffer) {
  constexpr GLbitfield access = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  GLuint name = 0;
  glCreateBuffers(1, &name);
  glNamedBufferStorage(name, sizeof(unsigned), nullptr, access);
  auto& on_host = *static_cast<volatile unsigned*>(glMapNamedBufferRange(name, 0, sizeof(unsigned), access));
  on_host = 3;
  const auto word = context().register_buffer<unsigned>(name, any_route());
  Graph graph;
  graph.fill(word, 5U);
  run(graph);
  gfx().wait();
  EXPECT_EQ(unsigned{on_host}, 5);
  on_host = 9;
  EXPECT_THAT(word.download(), ElementsAre(9));
}

TEST_P(GlState, ABufferThatOpenGlHasMappedIsRefused) {
  GLuint name = 0;
  glCreateBuffers(1, &name);
  glNamedBufferData(name, sizeof(unsigned), nullptr, GL_DYNAMIC_DRAW);
  const auto word = context().register_buffer<unsigned>(name, sharing());
  glMapNamedBuffer(name, GL_WRITE_ONLY);
  EXPECT_ERROR(already_mapped, "glUnmapBuffer", Immediate().fill(word, 5U));
  glUnmapNamedBuffer(name);
}

TEST_P(GlState, GraphsFollowLevelsThatAreAddedAfterTheyRan) {
  const GLuint texture = GlRenderer::make_texture({8, 8}, GL_RGBA8);
  const Image image = context().register_texture(texture, sharing());
  Graph fills;
  fills.fill(image, red);
  Graph mips;
  kernels::generate_mips(mips, image);
  run(fills);
  run(mips);
  glClearTexImage(texture, 0, GL_RGBA, GL_FLOAT, &green);
  glGenerateTextureMipmap(texture);
  run(fills);
  EXPECT_TRUE(test::shows(renderer().read_level(image, 1), {4, 4}, image.format(), uniform(green)));
  run(mips);
  EXPECT_TRUE(test::shows(renderer().read_level(image, 3), {1, 1}, image.format(), uniform(red)));
}

TEST_P(GlState, ADomainFollowsNewStorage) {
  GLuint name = 0;
  glCreateBuffers(1, &name);
  glNamedBufferData(name, 4 * sizeof(int), nullptr, GL_DYNAMIC_DRAW);
  const auto domain = context().register_buffer<int>(name, sharing());
  const auto calls = gfx().working_buffer<int>(32);
  Graph graph;
  graph.for_each(domain, Count{}, calls);
  run(graph);
  glNamedBufferData(name, 16 * sizeof(int), nullptr, GL_DYNAMIC_DRAW);
  run(graph);
  EXPECT_EQ(std::ranges::count(calls.download(), 1), 16);
  glNamedBufferData(name, 20 * sizeof(int), nullptr, GL_DYNAMIC_DRAW);
  Immediate().for_each(domain, Count{}, calls);
  EXPECT_EQ(std::ranges::count(calls.download(), 1), 20);
}

class Stencils : public GlState {
 protected:
  /// Each is attached to the framebuffer that is bound.
  Image make_attachment(bool renderbuffer, GLenum format, GLenum attachment) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    GLuint name = 0;
    if (renderbuffer) {
      glCreateRenderbuffers(1, &name);
      glNamedRenderbufferStorage(name, format, 4, 4);
      glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, name);
      return context().register_renderbuffer(name, any_route());
    }
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), 4, 4, 0, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8,
                 nullptr);
    glFramebufferTexture(GL_FRAMEBUFFER, attachment, name, 0);
    return context().register_texture(name, any_route());
  }

  static std::array<int, 16> stencil() {
    std::array<int, 16> marks{};
    glReadPixels(0, 0, 4, 4, GL_STENCIL_INDEX, GL_INT, marks.data());
    return marks;
  }

  /// With a query that no sample passed, so that all rendering is discarded.
  static void under_conditional_rendering(const std::function<void()>& work) {
    GLuint query = 0;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glEndQuery(GL_SAMPLES_PASSED);
    glBeginConditionalRender(query, GL_QUERY_WAIT);
    work();
    glEndConditionalRender();
  }
};
CUGFX_ON_COMBINATIONS(Stencils,
                      [](const Combination& each) { return each.api == Api::gl && each.route != Route::external; });

TEST_P(Stencils, ConditionalRenderingLosesNoWrite) {
  const Image color = make_attachment(true, GL_RGBA8, GL_COLOR_ATTACHMENT0);
  under_conditional_rendering([&] {
    Immediate().fill(color, red);
    EXPECT_TRUE(test::shows(color.download(), {4, 4}, color.format(), uniform(red)));
  });
  EXPECT_TRUE(shows(color, uniform(red)));
  for (const bool renderbuffer : {false, true}) {
    const Image depth = make_attachment(renderbuffer, GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL_ATTACHMENT);
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 0.25f, 77);
    under_conditional_rendering([&] { Immediate().fill(depth, {0.75f, 0, 0, 1}); });
    std::array<float, 16> depths{};
    glReadPixels(0, 0, 4, 4, GL_DEPTH_COMPONENT, GL_FLOAT, depths.data());
    EXPECT_THAT(depths, Each(::testing::FloatNear(0.75f, 2e-5f)));
    EXPECT_THAT(stencil(), Each(77));
  }
}

TEST_P(Stencils, AreZeroAfterAResize) {
  for (const bool renderbuffer : {false, true}) {
    Image depth = make_attachment(renderbuffer, GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL_ATTACHMENT);
    for (const int side : {5, 4, 5}) {
      glClearBufferfi(GL_DEPTH_STENCIL, 0, 0.25f, 77);
      depth.resize({side, side});
      EXPECT_THAT(stencil(), Each(0));
    }
  }
}

template <class Function>
Function gl_function(const char* name) {
  return reinterpret_cast<Function>(testing::GlDevice::get_proc_address(name));
}

TEST(CompatibilityProfile, PixelTransferSettingsDoNotReachStagedCopies) {
  constexpr GLenum red_scale = 0x0D14;
  const testing::GlDevice device;
  EGLDisplay display = gl_function<PFNEGLGETCURRENTDISPLAYPROC>("eglGetCurrentDisplay")();
  EGLContext legacy =
      gl_function<PFNEGLCREATECONTEXTPROC>("eglCreateContext")(display, nullptr, EGL_NO_CONTEXT, nullptr);
  ASSERT_TRUE(gl_function<PFNEGLMAKECURRENTPROC>("eglMakeCurrent")(display, EGL_NO_SURFACE, EGL_NO_SURFACE, legacy));
  gladLoadGL(testing::GlDevice::get_proc_address);
  {
    gl::Context gfx(testing::GlDevice::get_proc_address, {.executor = testing::default_executor()});
    const gl::Image image = gfx.create_image({{4, 4}}, {.route = Route::staged});
    const auto set_transfer = gl_function<void (*)(GLenum, GLfloat)>("glPixelTransferf");
    set_transfer(red_scale, 0.5f);
    Immediate().fill(image, red);
    EXPECT_TRUE(shows(image.download(), {4, 4}, image.format(), uniform(red)));
    GLfloat scale = 0;
    glGetFloatv(red_scale, &scale);
    EXPECT_EQ(scale, 0.5f);
  }
  device.make_current();
  gl_function<PFNEGLDESTROYCONTEXTPROC>("eglDestroyContext")(display, legacy);
}

}  // namespace
}  // namespace cugfx::test
