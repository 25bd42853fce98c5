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
  const std::vector<detail::Predecessors> predecessors = order(footprints);

  std::ostringstream dot;
  dot.imbue(std::locale::classic());
  dot << "digraph {\n  label=\"" << escaped(data().name) << "\";\n  node [shape=box];\n";
  for (std::size_t index = 0; index < passes.size(); ++index) {
    dot << "  " << index << " [label=\"" << label_of(*passes[index])
        << (passes[index]->enabled ? "\"" : "\", style=dashed") << "];\n";
    for (const std::uint32_t earlier : predecessors[index]) dot << "  " << earlier << " -> " << index << ";\n";
  }
  dot << "}\n";
  return dot.str();
}

}  // namespace cugfx
