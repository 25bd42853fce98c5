// OpenGL's buffers, depth attachments, and textures that CUDA cannot see as they are.

#include <numeric>

#include "support/gl_renderer.hpp"
#include "support/interop_test.hpp"

namespace cugfx::test {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class GlObjects : public InteropTest {
 protected:
  gl::Context& context() { return static_cast<GlRenderer&>(renderer()).context(); }

  static std::vector<unsigned> words_of(GLuint buffer, std::size_t count) {
    std::vector<unsigned> words(count);
    glGetNamedBufferSubData(buffer, 0, static_cast<GLsizeiptr>(count * sizeof(unsigned)), words.data());
    return words;
  }

  static GLuint bind_framebuffer() {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
  }

  /// The fastest route that the combination allows.
  static Sharing any_route() { return zero_copy() ? Sharing{} : sharing(); }
};
CUGFX_ON_COMBINATIONS(GlObjects, [](const Combination& each) { return each.api == Api::gl; });

using GlOwnObjects = GlObjects;
CUGFX_ON_COMBINATIONS(GlOwnObjects,
                      [](const Combination& each) { return each.api == Api::gl && each.route != Route::external; });

GLuint make_program(const char* vertex, const char* fragment) {
  const GLuint program = glCreateProgram();
  for (const auto& [stage, source] : {std::pair{GL_VERTEX_SHADER, vertex}, {GL_FRAGMENT_SHADER, fragment}}) {
    const GLuint shader = glCreateShader(static_cast<GLenum>(stage));
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  return program;
}

TEST_P(GlObjects, ADrawTakesItsVerticesIndicesAndArgumentsFromCudaAndItsPixelsGoBack) {
  const auto vertices = context().create_buffer<float2>({.count = 4}, sharing());
  const auto indices = context().create_buffer<std::uint16_t>({.count = 3}, sharing());
  const auto arguments = context().create_buffer<unsigned>({.count = 5}, sharing());
  const auto pixels = context().create_buffer<unsigned>({.count = 4}, sharing());
  EXPECT_EQ(gfx().route(vertices).route, GetParam().route);
  // A triangle over the left half of the target.
  vertices.upload(std::vector<float2>{{9, 9}, {0, -9}, {0, 9}, {-9, 0}});
  indices.upload(std::vector<std::uint16_t>{1, 2, 3});
  arguments.upload(std::vector<unsigned>{3, 1, 0, 0, 0});

  const auto target = share({4, 1});
  glNamedFramebufferTexture(bind_framebuffer(), GL_COLOR_ATTACHMENT0, gl::native_name(*target), 0);
  glViewport(0, 0, 4, 1);
  glUseProgram(
      make_program("#version 330\nlayout(location = 0) in vec2 at; void main() { gl_Position = vec4(at, 0, 1); }",
                   "#version 330\nout vec4 color; void main() { color = vec4(1); }"));
  GLuint layout = 0;
  glGenVertexArrays(1, &layout);
  glBindVertexArray(layout);
  glBindBuffer(GL_ARRAY_BUFFER, vertices.native());
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(0);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices.native());
  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, arguments.native());
  glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, nullptr);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, pixels.native());
  glReadPixels(0, 0, 4, 1, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  EXPECT_THAT(pixels.download(), ElementsAre(~0U, ~0U, 0, 0));
}

TEST_P(GlObjects, ACreatedBufferKeepsItsElementsThroughAResize) {
  auto values = context().create_buffer<unsigned>({.count = 3}, sharing());
  Graph graph;
  graph.fill(values.slice(1, 2), 7U);
  run(graph);
  values.resize(1'500'000, 9);
  values.resize(1'499'999);
  run(graph);
  const std::vector<unsigned> seen = words_of(values.native(), 1'499'999);
  EXPECT_THAT(std::span(seen).first(4), ElementsAre(0, 7, 7, 9));
  EXPECT_EQ(std::ranges::count(seen, 9), 1'499'996);
}

TEST_P(GlOwnObjects, ABufferIsFollowedWhenItIsOrphanedOrGivenAnotherSize) {
  GLuint name = 0;
  glCreateBuffers(1, &name);
  EXPECT_ERROR(invalid_argument, "no storage", context().register_buffer<unsigned>(name, sharing()));
  glNamedBufferData(name, 18, nullptr, GL_STREAM_DRAW);
  auto values = context().register_buffer<unsigned>(name, sharing());
  EXPECT_EQ(values.size(), 4);
  Graph graph;
  graph.fill(values.slice(1, 1), 5U);
  unsigned first = 0;
  for (const std::size_t count : {4U, 4U, 300'000U, 3U}) {
    std::vector<unsigned> expected(count);
    std::ranges::iota(expected, first += 10);
    glNamedBufferData(name, static_cast<GLsizeiptr>(count * sizeof(unsigned)), expected.data(), GL_STREAM_DRAW);
    run(graph);
    expected[1] = 5;
    EXPECT_TRUE(values.download() == expected) << count;
    EXPECT_TRUE(words_of(name, count) == expected) << count;
  }
  EXPECT_ERROR(invalid_argument, "glBufferData", values.resize(100));
  EXPECT_EQ(values.native(), name);
}

TEST_P(GlOwnObjects, RenderedDepthIsReadAndWrittenAndStencilIsKept) {
  for (const GLint internal : {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT24, GL_DEPTH24_STENCIL8, GL_DEPTH32F_STENCIL8}) {
    for (const bool renderbuffer : {false, true}) {
      SCOPED_TRACE(::testing::Message() << std::hex << internal << (renderbuffer ? " renderbuffer" : " texture"));
      const auto format = static_cast<GLenum>(internal);
      const bool stencil = format == GL_DEPTH24_STENCIL8 || format == GL_DEPTH32F_STENCIL8;
      const GLenum attachment = stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
      const GLuint framebuffer = bind_framebuffer();
      GLuint name = 0;
      if (renderbuffer) {
        glCreateRenderbuffers(1, &name);
        glNamedRenderbufferStorage(name, format, 33, 17);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, name);
      } else {
        glCreateTextures(GL_TEXTURE_2D, 1, &name);
        glTextureStorage2D(name, 1, format, 33, 17);
        glFramebufferTexture(GL_FRAMEBUFFER, attachment, name, 0);
      }
      const gl::Image depth = renderbuffer ? context().register_renderbuffer(name, any_route())
                                           : context().register_texture(name, any_route());
      EXPECT_EQ(gfx().route(depth).route, Route::staged);
      glClearBufferfi(GL_DEPTH_STENCIL, 0, 0.25f, 77);
      glScissor(0, 0, 1, 1);
      glEnablei(GL_SCISSOR_TEST, 0);
      EXPECT_TRUE(test::shows(depth.download(), {33, 17}, depth.format(), uniform({0.25f, 0, 0, 1})));
      Immediate().fill(depth, {0.75f, 0, 0, 1});
      EXPECT_TRUE(glIsEnabledi(GL_SCISSOR_TEST, 0) && !glIsEnabledi(GL_SCISSOR_TEST, 1));
      glDisable(GL_SCISSOR_TEST);
      GLint bound = 0;
      glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &bound);
      ASSERT_EQ(bound, framebuffer);
      std::array<float, std::size_t{33} * 17> depths{};
      glReadPixels(0, 0, 33, 17, GL_DEPTH_COMPONENT, GL_FLOAT, depths.data());
      EXPECT_THAT(depths, Each(::testing::FloatNear(0.75f, 2e-5f)));
      if (!stencil) continue;
      std::array<int, depths.size()> marks{};
      glReadPixels(0, 0, 33, 17, GL_STENCIL_INDEX, GL_INT, marks.data());
      EXPECT_THAT(marks, Each(77));
    }
  }
}

TEST_P(GlObjects, DepthThatIsRenderedIntoACreatedImageReachesCuda) {
  for (const Format format : {Format::d16_unorm, Format::d32_float}) {
    const auto depth = share_as({{333, 77}, format}, Owner::cugfx);
    glNamedFramebufferTexture(bind_framebuffer(), GL_DEPTH_ATTACHMENT, gl::native_name(*depth), 0);
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 0);
    glViewport(0, 0, 333, 77);
    glEnable(GL_DEPTH_TEST);
    glUseProgram(
        make_program("#version 330\nvoid main() { vec2 at = vec2(gl_VertexID & 1, gl_VertexID / 2) * 4 - 1; "
                     "gl_Position = vec4(at, at.x / 4, 1); }",
                     "#version 330\nvoid main() {}"));
    GLuint layout = 0;
    glGenVertexArrays(1, &layout);
    glBindVertexArray(layout);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    const auto slope = [](int x, int /*y*/) {
      return float4{0.375f + ((static_cast<float>(x) + 0.5f) / 333 / 4), 0, 0, 1};
    };
    EXPECT_TRUE(test::shows(depth->download(), {333, 77}, format, slope, 2));
  }
}

TEST_P(GlOwnObjects, ThreeChannelTexturesAreSeenWithFour) {
  for (const auto& [internal, format] : {std::pair{GL_RGB8, Format::rgba8_unorm},
                                         {GL_RGB, Format::rgba8_unorm},
                                         {GL_RGB16F, Format::rgba16_float},
                                         {GL_RGB32F, Format::rgba32_float}}) {
    const GLuint texture = GlRenderer::make_texture({33, 17}, static_cast<GLenum>(internal));
    glClearTexImage(texture, 0, GL_RGB, GL_FLOAT, std::array{0.2f, 0.4f, 1.0f}.data());
    gl::Image image = context().register_texture(texture, any_route());
    ASSERT_EQ(image.format(), format);
    EXPECT_TRUE(test::shows(image.download(), {33, 17}, format, uniform({0.2f, 0.4f, 1, 1})));
    image.resize({35, 3});
    Immediate().fill(image, {1, 0.6f, 0, 0.5f});
    EXPECT_TRUE(shows(image, uniform({1, 0.6f, 0, 1})));
    EXPECT_ERROR(unsupported_route, zero_copy() ? "three-channel" : "cannot take",
                 context().register_texture(texture, {.zero_copy = true}));
  }
}

TEST_P(GlOwnObjects, LevelsThatAreAddedLaterAreNoticedAndKeptThroughAResize) {
  const GLuint texture = GlRenderer::make_texture({32, 16}, GL_RGBA8);
  gl::Image image = context().register_texture(texture, sharing());
  Immediate().fill(image, {0, 1, 0, 1});
  glGenerateMipmap(GL_TEXTURE_2D);
  EXPECT_TRUE(test::shows(image.download(), {32, 16}, Format::rgba8_unorm, uniform({0, 1, 0, 1})));
  ASSERT_EQ(image.level_count(), 6);
  EXPECT_TRUE(test::shows(image.level(2).download(), {8, 4}, Format::rgba8_unorm, uniform({0, 1, 0, 1})));
  image.resize({1, 1});
  image.resize({100, 3});
  EXPECT_EQ(image.level_count(), 7);
}

TEST_P(GlOwnObjects, ARenderbufferIsResizedAndAMultisampledOneIsRefused) {
  GLuint name = 0;
  glCreateRenderbuffers(1, &name);
  glNamedRenderbufferStorage(name, GL_RGBA8, 4, 4);
  gl::Image image = context().register_renderbuffer(name, sharing());
  image.resize({1921, 1081});
  EXPECT_TRUE(shows(image, uniform({})));
  Immediate().fill(image, {1, 0, 1, 1});
  EXPECT_TRUE(test::shows(image.download(), {1921, 1081}, Format::rgba8_unorm, uniform({1, 0, 1, 1})));
  glCreateRenderbuffers(1, &name);
  glNamedRenderbufferStorageMultisample(name, 4, GL_RGBA8, 4, 4);
  EXPECT_ERROR(unsupported_format, "resolved", context().register_renderbuffer(name));
}

TEST_P(GlObjects, WhatCugfxCreatesIsExternalByDefault) {
  const RouteInfo taken = gfx().route(context().create_image({{4, 4}}));
  EXPECT_EQ(taken.route, one_gpu() ? Route::external : Route::staged);
  EXPECT_THAT(gfx().route(context().create_image({{4, 4}, Format::bgra8_srgb})).reason,
              HasSubstr(one_gpu() ? "blue-first" : taken.reason));
  EXPECT_ERROR(unsupported_route, "both", context().create_image({{4, 4}}, {.zero_copy = true, .through_host = true}));
}

}  // namespace
}  // namespace cugfx::test
