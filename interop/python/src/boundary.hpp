#pragma once

// How calls cross from Python into cugfx: without the GIL, and with errors as values.

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <expected>
#include <mutex>

#include <cugfx/internal/fail.hpp>

namespace cugfx::python {

namespace nb = nanobind;

struct Failure {
  std::string code;
  std::string message;
};

/// A function that Python calls returns this and never throws. The module has a C++ runtime of its own, whose
/// exceptions must not reach nanobind's backend, which uses the system's.
template <class T>
using Outcome = std::expected<T, Failure>;

/// Does the work without the GIL, so it must touch no Python object.
template <class Work>
Outcome<std::invoke_result_t<const Work&>> released(const Work& work) {
  const nb::gil_scoped_release release;
  try {
    if constexpr (std::is_void_v<std::invoke_result_t<const Work&>>) {
      work();
      return {};
    } else {
      return work();
    }
  } catch (const Error& error) {
    return std::unexpected(Failure{std::string(to_string(error.code())), error.what()});
  } catch (const std::bad_alloc&) {
    return std::unexpected(Failure{"out_of_memory", "there is not enough host memory"});
  } catch (const std::exception& error) {
    return std::unexpected(Failure{"internal", error.what()});
  }
}

/// Does the same, while no other thread uses what the mutex guards. Whoever holds the mutex never waits for the GIL.
template <class Work>
auto released(std::mutex& mutex, const Work& work) {
  return released([&] {
    const std::scoped_lock lock(mutex);
    return work();
  });
}

/// Sets a `cugfx.Error` as Python's current exception.
void raise_error(const Failure& failure) noexcept;

/// Gives the choice that has this name, which is the value of the keyword `what`.
template <class T>
T choose(std::string_view what, std::string_view name, std::initializer_list<std::pair<std::string_view, T>> choices) {
  std::string names;
  for (const auto& [known, choice] : choices) {
    if (known == name) return choice;
    names += detail::text(names.empty() ? "" : ", ", known);
  }
  detail::fail(ErrorCode::invalid_argument, what, "'", name, "' is not one of ", names);
}

void bind_tensor(nb::module_& module);
void bind_textures(nb::module_& module);
void bind_buffers(nb::module_& module);
void bind_windows(nb::module_& module);

}  // namespace cugfx::python

template <class T>
struct nanobind::detail::type_caster<cugfx::python::Outcome<T>> {
  using Caster = make_caster<std::conditional_t<std::is_void_v<T>, void_type, T>>;
  NB_TYPE_CASTER(cugfx::python::Outcome<T>, Caster::Name)

  static handle from_cpp(Value&& outcome, rv_policy policy, cleanup_list* cleanup) noexcept {
    if (!outcome) {
      cugfx::python::raise_error(outcome.error());
      return {};
    }
    if constexpr (std::is_void_v<T>) {
      return none().release();
    } else {
      return Caster::from_cpp(*std::move(outcome), policy, cleanup);
    }
  }
};
