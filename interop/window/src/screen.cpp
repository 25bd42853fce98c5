#include "screen.hpp"

#include <stb_easy_font.h>

#include <cugfx/internal/fail.hpp>

#include "tiling.hpp"

namespace cugfx::detail {

namespace {

/// The font is drawn at twice its size.
constexpr int font_zoom = 2;
constexpr std::size_t caption_height = 24;

/// Gives a box's left, bottom, right and top as OpenGL counts them, from the bottom of the window.
std::array<GLint, 4> edges_of(Box box, Extent window) {
  const auto left = static_cast<GLint>(box.offset.x);
  const auto top = static_cast<GLint>(window.height - box.offset.y);
  return {left, top - static_cast<GLint>(box.extent.height), left + static_cast<GLint>(box.extent.width), top};
}

}  // namespace

Screen::Screen(const ViewerDesc& desc) : size_(desc.window.size) {
  if (desc.headless) {
    headless_.emplace(testing::GlDeviceOptions{.debug = false});
  } else {
    window_.emplace(desc.window);
  }
  gl_ = gl::Api::load({});
  source_framebuffer_ = {gl_, gl_.GenFramebuffers, gl_.DeleteFramebuffers};
  // A first context finds the GPU that runs the graphics, on which the lasting one's stream must be made.
  if (!Device::all().empty()) device_ = gl::Context().device();
  RunnerOptions options = runner_on(device_);
  const DeviceScope scope(device_);
  if (device_) options.stream = stream_.emplace(cudaStreamNonBlocking).native();
  context_.emplace(options);
}

void Screen::rethrow_failure() const {
  if (has_failed_) std::rethrow_exception(failure_);
}

void Screen::make_current() const {
  if (window_) window_->make_current();
  if (headless_) headless_->make_current();
}

void Screen::refresh() noexcept {
  if (!window_) return;
  Window& window = *window_;
  try {
    Window::poll_events();
    window.take_keys();
    if (is_open_ && window.should_close()) {
      window.hide();
      is_open_ = false;
    }
    if (!is_open_ || has_failed_ || window.is_minimised()) return;
    const DeviceScope scope(device_);
    make_current();
    const Extent extent = window.extent();
    if (!stream_ || cudaStreamQuery(*stream_) == cudaSuccess) collect_letters();
    const bool has_changed = update_textures(extent);
    if (!window.take_damage() && !has_changed && drawn_at_ == extent) return;
    drawn_at_ = extent;
    draw(0, extent);
    window.swap_buffers(false);
  } catch (...) {
    if (has_failed_) return;
    failure_ = std::current_exception();
    has_failed_ = true;
  }
}

/// A letter is kept until it has been drawn. Otherwise a loop that runs ahead of the GPU would always have a newer one,
/// and none would ever arrive.
void Screen::collect_letters() {
  for (Tile& tile : tiles_) tile.is_behind = tile.is_behind || tile.mailbox->collect();
}

bool Screen::update_textures(Extent extent) {
  std::vector<Extent> sizes;
  bool has_names = false;
  for (const Tile& tile : tiles_) {
    sizes.push_back(tile.mailbox->held().empty() ? Extent{1, 1} : tile.mailbox->held().size());
    has_names = has_names || !tile.mailbox->name().empty();
  }
  boxes_ = detail::tile(extent, sizes, has_names ? caption_height : 0);
  bool has_changed = false;
  for (std::size_t index = 0; index < tiles_.size(); ++index) {
    Tile& tile = tiles_[index];
    const Letter& letter = tile.mailbox->held();
    // cugfx reduces a picture, because its filter does not alias. OpenGL enlarges one, and keeps its pixels sharp.
    const Extent size =
        std::min(sizes[index], boxes_[index].extent, [](Extent a, Extent b) { return a.count() < b.count(); });
    const bool fits = tile.textures && tile.textures->current().extent() == size;
    if (letter.empty() || size.empty() || (fits && !tile.is_behind) || !letter.has_arrived()) continue;
    update_texture(tile, size);
    has_changed = true;
  }
  return has_changed;
}

void Screen::update_texture(Tile& tile, Extent size) {
  if (!context_) return;
  gl::Context& gfx = *context_;
  if (!tile.textures) tile.textures.emplace(2, [&] { return gfx.create_image({size}); });
  if (tile.textures->current().extent() != size) tile.textures->resize(size);
  tile.mailbox->held().draw(gfx, tile.textures->next(), tile.converter);
  tile.textures->advance();
  tile.is_behind = false;
}

void Screen::draw(GLuint framebuffer, Extent extent) const {
  constexpr float dark = 0.125f;
  gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, source_framebuffer_);
  gl_.ClearColor(dark, dark, dark, 1);
  gl_.Clear(GL_COLOR_BUFFER_BIT);
  for (std::size_t index = 0; index < tiles_.size(); ++index) {
    const Tile& tile = tiles_[index];
    if (!tile.textures || boxes_[index].extent.empty()) continue;
    const gl::Image& texture = tile.textures->current();
    const auto [left, bottom, right, top] = edges_of(boxes_[index], extent);
    gl_.FramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture.native(), 0);
    gl_.BlitFramebuffer(0, 0, static_cast<GLint>(texture.extent().width), static_cast<GLint>(texture.extent().height),
                        left, top, right, bottom, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    draw_caption(tile.mailbox->name(), boxes_[index], extent);
  }
  gl_.FramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, 0, 0);
}

/// The font is made of rectangles, which need no shader if each is cleared through the scissor test.
void Screen::draw_caption(const std::string& name, Box above, Extent extent) const {
  struct Corner {
    float x;
    float y;
    std::array<float, 2> unused;
  };
  std::string printable;
  for (const char byte : name) {
    const bool continues_a_character = (static_cast<unsigned char>(byte) & 0xc0U) == 0x80;
    if (!continues_a_character) printable += byte >= ' ' && byte <= '~' ? byte : '?';
  }
  std::vector<std::array<Corner, 4>> strokes(1024);
  strokes.resize(static_cast<std::size_t>(stb_easy_font_print(0, 0, printable.data(), nullptr, strokes.data(),
                                                              static_cast<int>(std::span(strokes).size_bytes()))));
  const auto [left, bottom, right, top] = edges_of(above, extent);
  const auto zoomed = [](float length) { return static_cast<GLint>(length) * font_zoom; };
  gl_.Enable(GL_SCISSOR_TEST);
  gl_.ClearColor(1, 1, 1, 1);
  for (const auto& corners : strokes) {
    const Corner& first = corners[0];
    const Corner& last = corners[2];
    if (left + zoomed(last.x) > right) continue;
    gl_.Scissor(left + zoomed(first.x), top + static_cast<GLint>(caption_height) - zoomed(last.y + 1),
                zoomed(last.x - first.x), zoomed(last.y - first.y));
    gl_.Clear(GL_COLOR_BUFFER_BIT);
  }
  gl_.Disable(GL_SCISSOR_TEST);
}

testing::Pixels Screen::capture() {
  const DeviceScope scope(device_);
  make_current();
  const Extent extent = window_ && !window_->extent().empty() ? window_->extent() : size_;
  if (stream_) stream_->synchronize();
  for (Tile& tile : tiles_) {
    tile.is_behind = tile.mailbox->collect() || tile.is_behind;
    tile.mailbox->held().await();
  }
  if (update_textures(extent)) drawn_at_ = {};

  const auto width = static_cast<GLsizei>(extent.width);
  const auto height = static_cast<GLsizei>(extent.height);
  const gl::OwnedName color(gl_, gl_.GenRenderbuffers, gl_.DeleteRenderbuffers);
  const gl::OwnedName framebuffer(gl_, gl_.GenFramebuffers, gl_.DeleteFramebuffers);
  gl_.BindRenderbuffer(GL_RENDERBUFFER, color);
  // With no alpha here, the picture is as opaque as the window is.
  gl_.RenderbufferStorage(GL_RENDERBUFFER, GL_RGB8, width, height);
  gl_.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  gl_.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
  if (gl_.CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
    fail(ErrorCode::too_large, {}, "OpenGL cannot draw at ", extent);
  draw(framebuffer, extent);

  testing::Pixels shot{extent, Format::rgba8_unorm, std::vector<std::byte>(extent.count() * 4)};
  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
  gl_.ReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, shot.bytes.data());
  turn_upside_down(shot);
  return shot;
}

}  // namespace cugfx::detail
