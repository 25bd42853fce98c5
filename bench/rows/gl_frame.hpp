#pragma once

#include <array>

#include "raw_gl.hpp"

namespace cugfx::bench {

/// OpenGL's part of the stamp frame, for one texture or several.
class GlStampContest : public StampContest {
 protected:
  explicit GlStampContest(int textures)
      : textures_(static_cast<std::size_t>(textures)), log_(textures * patch_side, stamp_frames * patch_side) {}

  void keep_pace(std::size_t frame) {
    GLsync oldest = std::exchange(fences_.at(frame % fences_.size()), nullptr);
    if (oldest == nullptr) return;
    glClientWaitSync(oldest, 0, GL_TIMEOUT_IGNORED);
    glDeleteSync(oldest);
  }

  /// A survey covers the rows from `first_row` on.
  template <class Attachments>
  void show(const Attachments& sources, std::size_t frame, int first_row = 0) {
    for (GLint index = 0; const Attachment& source : sources) {
      glBlitNamedFramebuffer(source.framebuffer, corner_.framebuffer, stamp_width - corner_side,
                             stamp_height - corner_side, stamp_width, stamp_height, 0, 0, corner_side, corner_side,
                             GL_COLOR_BUFFER_BIT, GL_NEAREST);
      if (is_survey(frame)) {
        glBlitNamedFramebuffer(source.framebuffer, corner_.framebuffer, 0, first_row, patch_side * survey_spacing.x,
                               stamp_height, patch_left, corner_side, corner_side, corner_side + patch_side,
                               GL_COLOR_BUFFER_BIT, GL_NEAREST);
      }
      glCopyImageSubData(corner_.texture, GL_TEXTURE_2D, 0, patch_left, patch_top(frame), 0, log_.texture,
                         GL_TEXTURE_2D, 0, index++ * patch_side, static_cast<GLint>(frame) * patch_side, 0, patch_side,
                         patch_side, 1);
    }
    fences_.at(frame % fences_.size()) = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
  }

 private:
  void finish_frames() override { glFinish(); }

  std::vector<std::uint32_t> read_log() override {
    std::vector<std::uint32_t> log(stamp_frames * textures_ * patch_texels);
    glGetTextureImage(log_.texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, static_cast<GLsizei>(std::span(log).size_bytes()),
                      log.data());
    return log;
  }

  LoadedDevice device_;
  std::size_t textures_;
  Attachment corner_{corner_side, corner_side + patch_side};
  Attachment log_;
  std::array<GLsync, most_frames_in_flight> fences_{};
};

}  // namespace cugfx::bench
