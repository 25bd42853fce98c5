#include <algorithm>
#include <sstream>

#include <cugfx/internal/graph_data.hpp>

namespace cugfx {

namespace {

/// Inside a quoted string Graphviz still expands backslash escapes and character entities.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    if (c == '&') {
      result += "&amp;";
    } else {
      result += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return result;
}

std::string label_of(const detail::PassData& pass) {
  std::string label = escaped(pass.name);
  for (const detail::Use& use : pass.uses)
    label += (use.writes() ? "\\nwrites " : "\\nreads ") + escaped(use.target.name());
  return label;
}

}  // namespace

std::string Graph::to_dot() const {
  const detail::Passes& passes = data().passes;
  std::vector<detail::Footprint> footprints(passes.size());
  std::ranges::transform(passes, footprints.begin(), [](const auto& pass) { return footprint_of(*pass, 0); });
  const std::vector<detail::OrderNode> nodes = order(footprints);
  // A pass is called by its number, which joins must not shift.
  const auto name_of = [&](std::size_t position) {
    const std::optional<std::uint32_t> step = nodes[position].step;
    return step ? std::to_string(*step) : "join" + std::to_string(position);
  };

  std::ostringstream dot;
  dot.imbue(std::locale::classic());
  dot << "digraph {\n  label=\"" << escaped(data().name) << "\";\n  node [shape=box];\n";
  for (std::size_t position = 0; position < nodes.size(); ++position) {
    const auto& [step, predecessors] = nodes[position];
    dot << "  " << name_of(position);
    if (step) {
      const detail::PassData& pass = *passes[*step];
      dot << " [label=\"" << label_of(pass) << (pass.enabled ? "\"" : "\", style=dashed") << "];\n";
    } else {
      dot << " [shape=point];\n";
    }
    for (const std::uint32_t earlier : predecessors)
      dot << "  " << name_of(earlier) << " -> " << name_of(position) << ";\n";
  }
  dot << "}\n";
  return dot.str();
}

}  // namespace cugfx
