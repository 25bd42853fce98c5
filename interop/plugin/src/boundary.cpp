#include "boundary.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <span>

namespace cugfx::plugin {

namespace {

/// The buffer has a fixed size, so that even running out of memory can be reported.
thread_local std::array<char, 1024> last_error{};

cugfx_status remember(cugfx_status status, const char* message) {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return status;
}

}  // namespace

cugfx_status status_of_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return remember(static_cast<cugfx_status>(error.code()), error.what());
  } catch (const std::bad_alloc&) {
    return remember(CUGFX_OUT_OF_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    return remember(CUGFX_INTERNAL, error.what());
  } catch (...) {
    return remember(CUGFX_INTERNAL, "a callback threw an exception");
  }
}

std::size_t known_size(const void* given, std::size_t size, std::string_view name) {
  constexpr std::size_t largest_struct = 4096;
  const std::size_t claimed = *static_cast<const std::uint32_t*>(given);
  // The size of every member is a multiple of four bytes, so that of a real struct is too.
  if (claimed < sizeof(std::uint32_t) || claimed % sizeof(std::uint32_t) != 0 || claimed > largest_struct)
    fail(ErrorCode::invalid_argument, name, "its struct_size is ", claimed, "; set it to the struct's size, ", size);
  const std::span later = std::span(static_cast<const char*>(given), claimed).subspan(std::min(size, claimed));
  if (std::ranges::any_of(later, [](char byte) { return byte != 0; }))
    fail(ErrorCode::invalid_argument, name, "it sets members that only a later version of cugfx has");
  return std::min(size, claimed);
}

}  // namespace cugfx::plugin

const char* cugfx_last_error() { return cugfx::plugin::last_error.data(); }

uint32_t cugfx_version() { return CUGFX_VERSION_NUMBER; }
