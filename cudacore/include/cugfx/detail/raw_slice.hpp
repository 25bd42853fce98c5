#pragma once

#include <optional>

#include <cugfx/access.hpp>
#include <cugfx/handle.hpp>
#include <cugfx/view.hpp>

namespace cugfx::detail {

struct BufferShape {
  Extent extent{};
  int rank = 1;
  std::size_t element_size = 1;
};

/// Plain CUDA memory on the current device.
std::shared_ptr<Origin> cuda_origin();

std::shared_ptr<Resource> make_buffer(std::shared_ptr<Origin> origin, const BufferShape& shape, std::string name,
                                      Access access = Access::read_write);

/// The untyped part of `Slice` and `Buffer`: a whole resource at its size of the moment, or a box in it.
class RawSlice : public Handle {
 public:
  RawSlice() = default;
  explicit RawSlice(std::shared_ptr<Resource> resource, std::optional<Box> box = {})
      : Handle(std::move(resource)), box_(box) {}

  [[nodiscard]] Extent extent() const;
  [[nodiscard]] std::size_t size() const { return extent().count(); }
  [[nodiscard]] const std::optional<Box>& box() const { return box_; }
  [[nodiscard]] Region resolve(Space space) const;

 protected:
  [[nodiscard]] RawSlice narrowed(const Box& box) const;
  [[nodiscard]] Region resolve_unshared() const;
  void upload_elements(const void* source, std::size_t count) const;
  void download_elements(void* destination) const;
  void resize_keeping_contents(Extent extent);

 private:
  std::optional<Box> box_;
};

}  // namespace cugfx::detail
