#pragma once

#include "objects.hpp"

namespace cugfx::vk {

/// Shows an exportable object to kernels: on a CUDA stream through an import, in the queue through its own
/// handles. The GPU must be done with it when it ends.
std::unique_ptr<detail::Link> make_external_link(const Api& api, detail::Router& router,
                                                 const std::shared_ptr<Object>& object,
                                                 const detail::Description& description);

}  // namespace cugfx::vk
