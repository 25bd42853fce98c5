#pragma once

#include <array>
#include <span>

#include <cugfx/detail/pass_data.hpp>

namespace cugfx::detail {

/// False if the pass is switched off, has no threads, or uses an image that has no texels.
bool has_work(const PassData& pass);

/// A pass's arguments and launch size in one address space, laid out as a kernel's parameter block.
class BoundPass {
 public:
  explicit BoundPass(std::shared_ptr<const PassData> pass);
  BoundPass(BoundPass&&) = default;
  BoundPass& operator=(BoundPass&&) = default;

  /// Resolves every argument afresh. An idle pass gets zeroed arguments and a single thread.
  void bind(Space space);
  /// As `bind` does unless the pass is idle.
  void write_arguments(Space space);
  /// Takes the bound arguments of another binding of the same pass.
  void copy_arguments(const BoundPass& other);
  /// Makes a `Live` argument read its value from this address, from the next `bind` on.
  void publish(std::size_t argument, const void* address) { published_[argument] = address; }
  [[nodiscard]] bool is_published(std::size_t argument) const { return published_[argument] != nullptr; }

  [[nodiscard]] const PassData& data() const { return *pass_; }
  [[nodiscard]] const std::shared_ptr<const PassData>& shared_data() const { return pass_; }
  [[nodiscard]] bool idle() const { return idle_; }
  [[nodiscard]] const Launch& launch() const { return launch_; }
  [[nodiscard]] void** arguments() { return pointers_.data(); }
  [[nodiscard]] std::span<const std::byte> block() const { return std::as_bytes(std::span(lines_)).first(size_); }
  [[nodiscard]] std::size_t offset_of(std::size_t argument) const;

 private:
  struct alignas(128) Line {
    std::array<std::byte, 128> bytes;
  };

  std::shared_ptr<const PassData> pass_;
  std::vector<Line> lines_;
  std::size_t size_ = 0;
  std::vector<void*> pointers_;
  std::vector<const void*> published_;
  Launch launch_;
  bool idle_ = true;
};

}  // namespace cugfx::detail
