#pragma once

#include "objects.hpp"
#include "queue.hpp"
#include "staged_route.hpp"

namespace cugfx::vk {

std::unique_ptr<detail::Stage> make_stage(const Api& api, Queue& queue, const Object& object,
                                          const detail::Description& description);

}  // namespace cugfx::vk
