// The tutorial's program: two chemicals that react and spread, and so grow a pattern like coral.
// It runs until its window is closed, or for as many frames as its argument says.

#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>

#include <cstdio>
#include <string>

#include <cugfx/gl.hpp>

namespace {

constexpr int width = 640;
constexpr int height = 360;

/// In each cell, x is the amount of food and y the amount of coral.
struct React {
  __host__ __device__ void operator()(int x, int y, cugfx::View2D<float2> next,
                                      cugfx::View2D<const float2> cells) const {
    const float2 here = cells(x, y);
    float2 spread{-4 * here.x, -4 * here.y};
    for (const int2 step : {int2{1, 0}, int2{-1, 0}, int2{0, 1}, int2{0, -1}}) {
      const float2 neighbour = cells((x + step.x + width) % width, (y + step.y + height) % height);
      spread = {spread.x + neighbour.x, spread.y + neighbour.y};
    }
    const float eaten = here.x * here.y * here.y;
    next(x, y) = {here.x + (0.2f * spread.x) - eaten + (0.055f * (1 - here.x)),
                  here.y + (0.1f * spread.y) + eaten - (0.117f * here.y)};
  }
};

struct Sow {
  __host__ __device__ void operator()(int x, int y, cugfx::View2D<float2> cells, int2 place) const {
    if (abs(x - place.x) < 6 && abs(y - place.y) < 6) cells(x, y) = {0.5f, 0.5f};
  }
};

struct Paint {
  __host__ __device__ float3 operator()(int x, int y, cugfx::View2D<const float2> cells) const {
    const float coral = cells(x, y).y;
    return {3 * coral, 0.1f + coral, 0.25f};
  }
};

/// Has OpenGL read from this texture, whenever it copies to the window.
void read_from(GLuint texture) {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
  glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
}

int2 cell_under_mouse(GLFWwindow* window) {
  double x = 0;
  double y = 0;
  glfwGetCursorPos(window, &x, &y);
  return {static_cast<int>(x), height - 1 - static_cast<int>(y)};
}

void simulate(GLFWwindow* window, int frames) {
  const bool has_gpu = !cugfx::Device::all().empty();
  cugfx::gl::Context gfx{{.executor = has_gpu ? cugfx::Executor::automatic : cugfx::Executor::host}};
  const auto picture = gfx.create_image({.extent = {width, height}});
  read_from(picture.native());

  auto cells = gfx.working_buffer<float2, 2>({width, height});
  auto spare = gfx.working_buffer<float2, 2>({width, height});
  cells.upload(std::vector(cells.size(), float2{1, 0}));

  cugfx::Graph frame;
  const auto place = frame.param(int2{width / 2, height / 2});
  auto sowing = frame.for_each(cells, Sow{}, cells, place);
  for (int pair = 0; pair < 8; ++pair) {
    frame.for_each(cells, React{}, spare, cells);
    frame.for_each(cells, React{}, cells, spare);
  }
  frame.for_each_pixel(picture, Paint{}, cells);

  for (int shown = 0; shown != frames && glfwWindowShouldClose(window) == GLFW_FALSE; ++shown) {
    gfx.run(frame);
    int2 size{};
    glfwGetFramebufferSize(window, &size.x, &size.y);
    glBlitFramebuffer(0, 0, width, height, 0, 0, size.x, size.y, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glfwSwapBuffers(window);

    glfwPollEvents();
    place.set(cell_under_mouse(window));
    sowing.enable(glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS);
  }

  int covered = 0;
  for (const float2 cell : cells.download()) covered += cell.y > 0.1f ? 1 : 0;
  std::printf("the coral covers %d cells\n", covered);
}

}  // namespace

int main(int argc, char** argv) try {
  if (glfwInit() == GLFW_FALSE) throw std::runtime_error("cannot open a window");
  glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
  GLFWwindow* window = glfwCreateWindow(width, height, "coral", nullptr, nullptr);
  if (window == nullptr) throw std::runtime_error("cannot open a window");
  glfwMakeContextCurrent(window);
  glfwSwapInterval(1);
  simulate(window, argc > 1 ? std::stoi(argv[1]) : -1);
  glfwTerminate();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
