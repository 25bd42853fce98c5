// Contexts and their textures.

#include "shared_context.hpp"
#include "tensor.hpp"
// Python's header must come first.
#include <cugfx/internal/format_names.hpp>

namespace cugfx::python {

namespace {

/// A single texture is a ring of one.
struct Textures {
  Textures(std::size_t count, const std::function<gl::Image()>& make) : ring(count, make), readers(count) {}

  Ring<gl::Image> ring;
  detail::TensorConverter writer;
  std::vector<detail::TensorConverter> readers;
};

using Texture = InContext<Textures>;
using Size = std::pair<std::int64_t, std::int64_t>;

Extent extent_of(Size size) {
  if (size.first < 1 || size.second < 1)
    detail::fail(ErrorCode::invalid_argument, "texture", "its size cannot be ", size.first, "x", size.second);
  return {size.first, size.second};
}

Outcome<Texture> register_texture(const ContextHandle& handle, unsigned name) {
  return handle.use([&](gl::Context& gfx, auto& /*nothing*/) {
    return Texture(handle.context(), std::make_unique<Textures>(1, [&] { return gfx.register_texture(name); }));
  });
}

Outcome<Texture> create_texture(const ContextHandle& handle, Size size, const std::string& format, std::size_t slots) {
  return handle.use([&](gl::Context& gfx, auto& /*nothing*/) {
    const ImageDesc desc{.extent = extent_of(size), .format = detail::format_named(format), .name = "texture"};
    return Texture(handle.context(), std::make_unique<Textures>(slots, [&] { return gfx.create_image(desc); }));
  });
}

Outcome<void> write_texture(const Texture& texture, Tensor& tensor, const Keywords& keywords) {
  return texture.use([&](gl::Context& gfx, Textures& textures) {
    tensor.lend(gfx.device(), keywords, [&](const DLTensor& given, const detail::TensorOptions& options) {
      textures.writer.draw(gfx, textures.ring.next(), given, options);
    });
    textures.ring.advance();
  });
}

Outcome<void> read_texture(const Texture& texture, Tensor& tensor, const Keywords& keywords) {
  return texture.use([&](gl::Context& gfx, Textures& textures) {
    tensor.lend(gfx.device(), keywords, [&](const DLTensor& given, const detail::TensorOptions& options) {
      textures.readers[textures.ring.index()].read(gfx, textures.ring.current(), given, options);
    });
  });
}

/// Makes a function that gives what `get` finds out from a texture's current image.
auto asking(auto get) {
  return [get](const Texture& texture) {
    return texture.use([&](gl::Context& /*gfx*/, Textures& textures) { return get(textures.ring.current()); });
  };
}

}  // namespace

void bind_textures(nb::module_& module) {
  nb::class_<Texture>(module, "Texture")
      .def("write", write_texture)
      .def("read", read_texture)
      .def("resize",
           [](const Texture& texture, Size size) {
             return texture.use(
                 [&](gl::Context& /*gfx*/, Textures& textures) { textures.ring.resize(extent_of(size)); });
           })
      .def("name", asking([](const gl::Image& image) { return image.native(); }))
      .def("size",
           asking([](const gl::Image& image) { return std::pair(image.extent().width, image.extent().height); }))
      .def("format", asking([](const gl::Image& image) { return std::string(to_string(image.format())); }));

  nb::class_<ContextHandle>(module, "Context")
      .def_static("open",
                  [] {
                    return released([] {
                      return ContextHandle(std::make_shared<SharedContext>(), std::make_unique<std::monostate>());
                    });
                  })
      .def("device",
           [](const ContextHandle& handle) { return handle.context()->gfx.device().transform(&Device::ordinal); })
      .def("wait",
           [](const ContextHandle& handle) {
             return handle.use([](gl::Context& gfx, auto& /*nothing*/) { gfx.wait(); });
           })
      .def("register_texture", register_texture)
      .def("create_texture", create_texture);
}

}  // namespace cugfx::python
