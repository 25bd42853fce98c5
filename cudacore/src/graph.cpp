#include <cugfx/graph.hpp>

#include "fail.hpp"
#include "plan.hpp"

namespace cugfx {

Graph::Graph() : data_(std::make_unique<detail::GraphData>()) {}
Graph::~Graph() = default;
Graph::Graph(Graph&&) noexcept = default;
Graph& Graph::operator=(Graph&&) noexcept = default;

detail::GraphData& Graph::data() const {
  if (!data_) detail::fail(ErrorCode::invalid_argument, {}, "the graph was moved from");
  return *data_;
}

std::size_t Graph::size() const { return data().passes.size(); }

const GraphStats& Graph::stats() const { return data().stats; }

void Graph::append(const std::shared_ptr<detail::PassData>& pass) {
  if (size() == max_passes) {
    detail::fail(ErrorCode::too_large, {}, "a graph holds at most ", max_passes,
                 " passes; record it once, not every frame");
  }
  pass->name = detail::text(pass->name, " #", size());
  if (pass->kernel == nullptr) detail::fail(ErrorCode::invalid_argument, pass->name, "the kernel is null");
  data_->passes.push_back(pass);
}

}  // namespace cugfx
