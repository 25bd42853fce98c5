#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/viewer.hpp>

#include "screen_thread.hpp"

namespace cugfx::detail {

namespace {

ViewerDesc within_limits(ViewerDesc desc) {
  const Extent size = desc.window.size;
  if (size.empty()) fail(ErrorCode::invalid_argument, "window", "its size cannot be ", size);
  if (std::max(size.width, size.height) > testing::max_png_side)
    fail(ErrorCode::too_large, "window", "it is ", size, ", and a side may be at most ", testing::max_png_side);
  return desc;
}

}  // namespace

Viewer::Viewer(const ViewerDesc& desc)
    : thread_(ScreenThread::of(desc.headless)),
      screen_(&thread_.open(within_limits(desc)), [this](Screen* screen) { thread_.close(*screen); }),
      runner_(std::make_unique<Runner>(runner_on(screen_->device()))) {}

Viewer::~Viewer() {
  if (thread_.is_in_this_process()) return;
  // A forked process can reach neither the screen's thread nor CUDA. The screen keeps the mailboxes alive.
  std::ignore = screen_.release();
  std::ignore = runner_.release();
}

bool Viewer::is_open() const { return screen_->is_open(); }

void Viewer::show(const std::string& name, const DLTensor& tensor, const TensorOptions& options) {
  screen_->rethrow_failure();
  if (const auto known = mailboxes_.find(name); known != mailboxes_.end()) {
    known->second->post(*runner_, tensor, options);
    return;
  }
  if (mailboxes_.size() == most_pictures)
    fail(ErrorCode::too_large, "window", "it has ", most_pictures, " pictures already; use one of their names again");
  const auto mailbox = std::make_shared<Mailbox>(name);
  mailbox->post(*runner_, tensor, options);
  thread_.start([mailbox, screen = screen_.get()] { screen->add(mailbox); });
  mailboxes_[name] = mailbox;
}

testing::Pixels Viewer::capture() const {
  testing::Pixels shot;
  thread_.call([&] { shot = screen_->capture(); });
  return shot;
}

}  // namespace cugfx::detail
