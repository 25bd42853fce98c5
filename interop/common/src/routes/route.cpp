#include <cugfx/internal/external_storage.hpp>
#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/route.hpp>

namespace cugfx {

std::string_view to_string(Route route) {
  if (route == Route::external) return "external";
  return route == Route::registered ? "registered" : "staged";
}

namespace detail {

namespace {

[[noreturn]] void refuse_resize(std::string_view name) {
  fail(ErrorCode::invalid_argument, name, "its memory is the application's, so its size is fixed; import another");
}

}  // namespace

Router& no_router() {
  struct NoRouter final : Router {
    void acquire(std::span<const Loan> /*loans*/, cudaStream_t /*stream*/) override {}
    void release(std::span<const Loan> /*loans*/, cudaStream_t /*stream*/) override {}
  };
  // The router is never destroyed, so that contexts may still use it while the program exits.
  static auto& router = *new NoRouter;
  return router;
}

ContentsId contents_of(const ExternalMemory& memory) {
  const std::optional<std::uint64_t> inode = inode_of(memory.fd);
  return inode ? ContentsId{ContentsId::Kind::file, *inode, memory.offset} : ContentsId{};
}

Kept<Storage> FixedSource::allocate(const Description& description, OptionalStream /*stream*/) {
  refuse_resize(description.name);
}

void FixedSource::resize_image(Resource& image, Extent /*extent*/) { refuse_resize(image.name()); }

Description describe(const ImageDesc& desc, const Sharing& sharing) {
  Description description = describe(desc);
  description.access = sharing.access;
  description.surface &= sharing.surface;
  description.gather = sharing.gather;
  description.validate();
  return description;
}

Description describe_buffer(std::string name, std::size_t bytes, std::size_t element_size, const Sharing& sharing) {
  return {
      .name = std::move(name), .extent = bytes / element_size, .element_size = element_size, .access = sharing.access};
}

}  // namespace detail
}  // namespace cugfx
