#pragma once

#include <mutex>

#include <cugfx/core.hpp>
#include <cugfx/internal/tensor_converter.hpp>

namespace cugfx::detail {

/// A picture as RGBA bytes, in memory that the viewer's executor can reach.
class Letter {
 public:
  /// Queues a copy of the image on the stream.
  void fill(Runner& runner, const Image& image, TensorConverter& converter, cudaStream_t stream);

  [[nodiscard]] bool empty() const { return data_ == nullptr; }
  [[nodiscard]] Extent size() const { return {shape_[1], shape_[0]}; }
  /// These tell whether the copy has finished, and wait for that.
  [[nodiscard]] bool has_arrived() const { return !filled_ || filled_->done(); }
  void await() const;
  /// Queues the conversion into an image of another runner's. The letter must have arrived.
  void draw(Runner& runner, const Image& image, TensorConverter& converter);

 private:
  DLTensor tensor();

  Buffer<std::uint8_t> bytes_;
  void* data_ = nullptr;
  DLDevice place_{};
  std::array<std::int64_t, 3> shape_{};
  std::optional<Event> filled_;
};

/// Carries the newest version of one picture from the application's thread to the screen's. Of its three letters each
/// side has one to itself, so that neither ever waits for the other, on the host or on the GPU.
class Mailbox {
 public:
  explicit Mailbox(std::string name) : name_(std::move(name)) {}

  [[nodiscard]] const std::string& name() const { return name_; }

  /// The application's thread calls this, always with the same runner.
  void post(Runner& runner, const DLTensor& tensor, const TensorOptions& options);

  /// The screen's thread calls these. `collect` makes the newest letter the one that it holds, if there is a new one.
  /// The GPU must have finished reading the old.
  bool collect();
  Letter& held() { return held_; }

 private:
  std::string name_;
  Image image_;
  TensorConverter converter_;
  Letter in_writing_;

  std::mutex mutex_;
  Letter posted_;
  bool has_news_ = false;

  Letter held_;
};

}  // namespace cugfx::detail
