#pragma once

// All that the rest of cugfx knows of routes.

#include <cugfx/sharing.hpp>

#include "resource.hpp"

namespace cugfx::detail {

class Link;

/// One resource, on loan from graphics to CUDA.
struct Loan {
  Resource* resource;
  Link* link;
  Access access;
};

/// Hands over all of one route's resources in one step. If `acquire` throws, graphics still has them.
class Router {
 public:
  Router() = default;
  Router(const Router&) = delete;
  Router& operator=(const Router&) = delete;
  virtual ~Router() = default;

  virtual void acquire(std::span<const Loan> loans, cudaStream_t stream) = 0;
  virtual void release(std::span<const Loan> loans, cudaStream_t stream) = 0;
};

/// An image or buffer of a graphics API.
class GraphicsObject {
 public:
  GraphicsObject() = default;
  GraphicsObject(const GraphicsObject&) = delete;
  GraphicsObject& operator=(const GraphicsObject&) = delete;
  virtual ~GraphicsObject() = default;
};

/// The storage of a shared resource: its graphics object, and what its route needs to show that to CUDA.
class Link : public Storage {
 public:
  Link(Router& router, std::shared_ptr<GraphicsObject> object) : router_(router), object_(std::move(object)) {}

  [[nodiscard]] Router& router() const { return router_; }
  [[nodiscard]] GraphicsObject& object() const { return *object_; }

 private:
  Router& router_;
  std::shared_ptr<GraphicsObject> object_;
};

/// An origin whose storage is always a `Link`.
class SharedOrigin : public Origin {
 public:
  using Origin::Origin;

  [[nodiscard]] bool shared() const final { return true; }
  [[nodiscard]] std::string_view kind() const override {
    return route_.route == Route::staged ? "on the staged route" : "shared with graphics";
  }
  [[nodiscard]] const RouteInfo& route() const { return route_; }

 protected:
  void set_route(RouteInfo route) { route_ = std::move(route); }

 private:
  RouteInfo route_;
};

/// Of a shared resource that is not empty.
inline Link& link_of(const Resource& resource) { return static_cast<Link&>(resource.storage()); }

Description describe(const ImageDesc& desc, const Sharing& sharing);

}  // namespace cugfx::detail
