#include "scene.hpp"

#include <algorithm>

namespace cugfx::demo {

namespace {

constexpr std::array<SceneKind, 2> kinds{{{"fluid", make_fluid, 2}, {"test-card", make_test_card, 1}}};

}  // namespace

std::vector<std::string> scene_names() {
  std::vector<std::string> names;
  names.reserve(kinds.size());
  for (const SceneKind& kind : kinds) names.emplace_back(kind.name);
  return names;
}

const SceneKind& scene_named(std::string_view name) {
  return kinds.at(static_cast<std::size_t>(std::ranges::find(kinds, name, &SceneKind::name) - kinds.begin()));
}

}  // namespace cugfx::demo
