#include <bit>
#include <deque>

#include "frame_work.hpp"
#include "gl_frame.hpp"

namespace cugfx::bench {

namespace {

struct GlWork {
  Interface interface = Interface::run;
  int textures = 1;
  /// The baseline maps this many textures at a time, stamps them, and unmaps them.
  int batch = 1;
  /// With `through_host`, the baseline copies to pinned memory and uploads from there.
  Sharing sharing{.route = Route::registered};
  /// For the external route, with one texture.
  std::size_t slots = 1;
  /// If set, this takes the place of the plain stamp, with one texture.
  MakeWork make{};
};

class GlContest final : public GlStampContest {
 public:
  explicit GlContest(const GlWork& work)
      : GlStampContest(work.textures), work_(work), raw_(static_cast<std::size_t>(work.textures)) {
    std::vector<const Image*> images;
    for (const RawTexture& raw : raw_) registrations_.push_back(raw.registration.get());
    if (work.sharing.route == Route::external) {
      ring_ = std::make_unique<Ring<gl::Image>>(
          work.slots, [&] { return context_.create_image({{stamp_width, stamp_height}}, work.sharing); });
      for (std::size_t slot = 0; slot < work.slots; ++slot) shared_.emplace_back((*ring_)[slot].native());
      images.push_back(work.slots == 1 ? static_cast<const Image*>(&ring_->current()) : &ring_->next());
    }
    while (images.size() < raw_.size())
      images.push_back(&images_.emplace_back(
          context_.register_texture(shared_.emplace_back(stamp_width, stamp_height).texture, work.sharing)));
    if (work.make) {
      frame_work_ = work.make(context_, *images.front());
      return;
    }
    const auto stamper =
        std::make_shared<Stamper>(context_, images, work.interface, work.sharing.route.value_or(Route::staged));
    frame_work_ = stamping(stamper);
  }

  Trial baseline() override {
    if (frame_work_.other_use) return time_use(frame_work_.other_use);
    return time_frames([this](std::size_t frame, std::uint32_t stamp) {
      keep_pace(frame);
      if (work_.sharing.through_host) {
        stamp_through_host(stamp);
        show(std::span(&unregistered_, 1), frame);
        return;
      }
      for (int first = 0; first < std::ssize(raw_); first += work_.batch) {
        check(cudaGraphicsMapResources(work_.batch, registrations_.data() + first, stream_), "map");
        for (RawTexture& raw : std::span(raw_.data() + first, raw_.data() + first + work_.batch))
          frame_work_.by_hand(raw.mapped_surface(), stamp, stream_);
        check(cudaGraphicsUnmapResources(work_.batch, registrations_.data() + first, stream_), "unmap");
      }
      show(raw_, frame);
    });
  }

  Trial with_cugfx() override { return time_use(frame_work_.with_cugfx); }

 private:
  Trial time_use(const std::function<void(std::uint32_t)>& use) {
    return time_frames([&](std::size_t frame, std::uint32_t stamp) {
      keep_pace(frame);
      use(stamp);
      if (ring_) ring_->advance();
      show(std::span(shared_).subspan(ring_ ? ring_->index() : 0, raw_.size()), frame);
    });
  }
  void stamp_through_host(std::uint32_t stamp) {
    launch_stamp(rows_.view().data(), stamp, stream_);
    check(cudaMemcpyAsync(pinned_.view().data(), rows_.view().data(), rows_.size() * sizeof stamp,
                          cudaMemcpyDeviceToHost, stream_),
          "copy");
    stream_.synchronize();
    glTextureSubImage2D(unregistered_.texture, 0, 0, 0, stamp_width, stamp_height, GL_RGBA, GL_UNSIGNED_BYTE,
                        pinned_.view().data());
  }

  GlWork work_;
  Stream stream_{cudaStreamNonBlocking};
  std::vector<RawTexture> raw_;
  std::vector<cudaGraphicsResource_t> registrations_;
  std::vector<Attachment> shared_;
  Attachment unregistered_{stamp_width, stamp_height};
  Buffer<std::uint32_t> rows_{stamp_width * stamp_height};
  Buffer<std::uint32_t> pinned_{rows_.size(), {.memory = Memory::pinned}};
  gl::Context context_{testing::GlDevice::get_proc_address};
  std::deque<gl::Image> images_;
  std::unique_ptr<Ring<gl::Image>> ring_;
  FrameWork frame_work_;
};

/// The stamp goes into a buffer of the application's, from which OpenGL takes the image's last rows.
class GlBufferContest final : public GlStampContest {
 public:
  GlBufferContest() : GlStampContest(1) {
    check(cudaGraphicsGLRegisterBuffer(registration_.put(), raw_, cudaGraphicsRegisterFlagsWriteDiscard),
          "register a buffer");
  }

  Trial baseline() override {
    return time_use(raw_, [this](std::uint32_t stamp) {
      cudaGraphicsResource_t resource = registration_.get();
      void* rows = nullptr;
      std::size_t size = 0;
      check(cudaGraphicsMapResources(1, &resource, stream_), "map");
      check(cudaGraphicsResourceGetMappedPointer(&rows, &size, resource), "get the address");
      launch_stamp(static_cast<std::uint32_t*>(rows), stamp, stream_);
      check(cudaGraphicsUnmapResources(1, &resource, stream_), "unmap");
    });
  }

  Trial with_cugfx() override {
    return time_use(shared_.native(), [this](std::uint32_t stamp) {
      const Mapping mapped = context_.map({{shared_, Access::write_discard}}, stream_);
      launch_stamp(mapped.view(shared_).data(), stamp, stream_);
    });
  }

 private:
  static constexpr std::size_t row_bytes = stamp_width * sizeof(std::uint32_t);
  static constexpr int first_row = stamp_height - patch_side;

  static GLuint make_buffer() {
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, row_bytes * stamp_height, nullptr, GL_DYNAMIC_DRAW);
    return buffer;
  }

  Trial time_use(GLuint buffer, const std::function<void(std::uint32_t)>& use) {
    return time_frames([&](std::size_t frame, std::uint32_t stamp) {
      keep_pace(frame);
      use(stamp);
      glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
      glTextureSubImage2D(image_.texture, 0, 0, first_row, stamp_width, patch_side, GL_RGBA, GL_UNSIGNED_BYTE,
                          std::bit_cast<void*>(row_bytes * first_row));
      glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
      show(std::span(&image_, 1), frame, first_row);
    });
  }

  Stream stream_{cudaStreamNonBlocking};
  Attachment image_{stamp_width, stamp_height};
  GLuint raw_ = make_buffer();
  detail::CudaOwner<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> registration_;
  gl::Context context_{testing::GlDevice::get_proc_address};
  gl::Buffer<std::uint32_t> shared_ = context_.register_buffer<std::uint32_t>(make_buffer());
};

}  // namespace

Row gl_row(std::string name, const MakeWork& work) { return row<GlContest>(std::move(name), GlWork{.make = work}); }

std::vector<Row> gl_rows() {
  return {row<GlContest>("gl.registered", GlWork{}),
          row<GlContest>("gl.map", GlWork{.interface = Interface::map}),
          row<GlBufferContest>("gl.map.vbo"),
          row<GlContest>("gl.external", GlWork{.sharing = {.route = Route::external}}),
          row<GlContest>("gl.ring3", GlWork{.sharing = {.route = Route::external}, .slots = 3}),
          row<GlContest>("gl.batch8", GlWork{.textures = 8}),
          row<GlContest>("gl.batch8.best", GlWork{.textures = 8, .batch = 8}),
          row<GlContest>("gl.staged", GlWork{.sharing = {.through_host = true}}),
          row<GlContest>("gl.staged.on_gpu", GlWork{.sharing = {.route = Route::staged}})};
}

}  // namespace cugfx::bench
