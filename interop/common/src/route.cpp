#include "route.hpp"

namespace cugfx {

std::string_view to_string(Route route) {
  if (route == Route::external) return "external";
  return route == Route::registered ? "registered" : "staged";
}

detail::Description detail::describe(const ImageDesc& desc, const Sharing& sharing) {
  Description description = describe(desc);
  description.access = sharing.access;
  description.surface = sharing.surface;
  description.gather = sharing.gather;
  description.validate();
  return description;
}

}  // namespace cugfx
