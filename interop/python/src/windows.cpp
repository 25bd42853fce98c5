#include "tensor.hpp"
// Python's header must come first.
#include <cugfx/internal/viewer.hpp>

namespace cugfx::python {

namespace {

struct ViewerHandle {
  std::mutex mutex;
  /// This is null once Python has closed the window.
  std::unique_ptr<detail::Viewer> viewer;
};

std::string text_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

Outcome<std::unique_ptr<ViewerHandle>> open_viewer(const std::string& title, std::pair<std::int64_t, std::int64_t> size,
                                                   bool headless, const nb::bytes& glfw) {
  return released([&, library = text_of(glfw)] {
    auto handle = std::make_unique<ViewerHandle>();
    handle->viewer = std::make_unique<detail::Viewer>(detail::ViewerDesc{
        {.title = title, .size = {size.first, size.second}, .library = library, .remedy = "headless=True needs none"},
        headless});
    return handle;
  });
}

Outcome<void> show_tensor(ViewerHandle& handle, const std::string& name, Tensor& tensor, const Keywords& keywords) {
  return released(handle.mutex, [&] {
    if (!handle.viewer) return;
    tensor.lend(handle.viewer->device(), keywords, [&](const DLTensor& given, const detail::TensorOptions& options) {
      handle.viewer->show(name, given, options);
    });
  });
}

Outcome<void> save_window(ViewerHandle& handle, const nb::bytes& path) {
  return released(handle.mutex, [&, file = text_of(path)] {
    if (!handle.viewer) detail::fail(ErrorCode::no_context, "window", "it has been closed; save it before that");
    testing::save_png(handle.viewer->capture(), file);
  });
}

}  // namespace

void bind_windows(nb::module_& module) {
  nb::class_<ViewerHandle>(module, "Viewer")
      .def_static("open", open_viewer)
      .def("show", show_tensor)
      .def("save", save_window)
      .def("is_open",
           [](ViewerHandle& handle) {
             return released(handle.mutex, [&] { return handle.viewer && handle.viewer->is_open(); });
           })
      .def("close", [](ViewerHandle& handle) { return released(handle.mutex, [&] { handle.viewer.reset(); }); });
}

}  // namespace cugfx::python
