// The compiled part of the Python package. The classes that users see are in the package's Python files.

#include "boundary.hpp"

namespace cugfx::python {

void raise_error(const Failure& failure) noexcept {
  const auto errors = nb::steal(PyImport_ImportModule("cugfx._error"));
  if (!errors.is_valid()) return;
  // A message may quote a name from the driver or a path, which need not be UTF-8.
  PyObject* message = PyUnicode_DecodeUTF8(failure.message.data(), std::ssize(failure.message), "replace");
  const auto error = nb::steal(PyObject_CallMethod(errors.ptr(), "Error", "sN", failure.code.c_str(), message));
  if (error.is_valid()) PyErr_SetObject(error.type().ptr(), error.ptr());
}

}  // namespace cugfx::python

NB_MODULE(_native, module) {
  using namespace cugfx::python;
  // Objects that a script still holds at its end are no fault of the binding's.
  nb::set_leak_warnings(false);
  bind_tensor(module);
  bind_buffers(module);
  bind_textures(module);
  bind_windows(module);
}
