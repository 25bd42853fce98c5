#include "gl_origins.hpp"

#include "fail.hpp"
#include "first_failure.hpp"
#include "gl_buffer.hpp"
#include "gl_stage.hpp"
#include "gl_texture.hpp"
#include "local_storage.hpp"
#include "saved_contents.hpp"

namespace cugfx::gl {

using detail::Description;
using detail::fail;
using detail::Link;
using detail::Resource;

namespace {

GLenum own_format(const Description& description) {
  return description.format ? native_format(*description.format).internal_format : 0;
}

std::string_view conversion_obstacle(const Description& description, GLenum internal_format) {
  return description.format ? gl::conversion_obstacle(internal_format, *description.format) : "";
}

void require_limits(const GlSession& session, const GlObject& object, const Description& description) {
  object.require_resizable(description);
  if (const auto cuda = session.device(); cuda && description.format) require_cuda_image_limits(description, *cuda);
}

std::shared_ptr<Importable> make_object(const GlSession& session, const Description& description) {
  if (!description.format) return std::make_shared<GlBuffer>(session.gl(), description.name);
  auto texture = std::make_shared<GlTexture>(session.gl(), description);
  require_limits(session, *texture, description);
  return texture;
}

/// What keeps any memory from the external route for such a resource, if anything.
std::string external_obstacle(GlSession& session, const Description& description,
                              const ExternalMemory& place = {.dedicated = true}) {
  for (const std::string_view obstacle :
       {conversion_obstacle(description, own_format(description)), import_obstacle(description, place)}) {
    if (!obstacle.empty()) return std::string(obstacle);
  }
  return session.external_obstacle();
}

std::unique_ptr<Link> link_external(GlSession& session, const std::shared_ptr<GlObject>& object,
                                    const Description& description, const ExternalMemory& memory, bool attachment) {
  const auto imported = std::make_shared<detail::ImportedMemory>(
      detail::OsHandle::duplicate(memory.fd, description.name), memory.size, memory.dedicated, description.name);
  return std::make_unique<detail::ExternalLink>(session.external_router(), object, description,
                                                detail::ImportedPlace{imported, memory.offset, attachment});
}

/// For objects whose storage OpenGL allocates.
class RegisteringOrigin : public detail::SharedOrigin {
 protected:
  RegisteringOrigin(GlSession& session, const Sharing& sharing)
      : SharedOrigin(session.device(), session.weak_from_this()), sharing_(sharing) {}

  [[nodiscard]] std::shared_ptr<GlSession> entered(std::string_view name) const {
    return std::static_pointer_cast<GlSession>(enter_session(*this, name));
  }

  void choose(GlSession& session, const Description& description, GLenum internal_format,
              std::string_view obstacle = {}) {
    if (obstacle.empty()) obstacle = conversion_obstacle(description, internal_format);
    if (obstacle.empty()) obstacle = registration_obstacle(description);
    set_route(session.choose_route(sharing_, description.name, Route::registered, obstacle));
  }

  std::unique_ptr<Link> register_or_stage(GlSession& session, const std::shared_ptr<GlObject>& object,
                                          const Description& description) {
    RouteInfo taken = route();
    try {
      if (taken.route == Route::registered)
        return session.registered_router().link(description, object, session.stream());
    } catch (const Error& error) {
      if (error.code() != ErrorCode::cuda) throw;
      taken = session.choose_route(sharing_, description.name, Route::registered, error.what());
    }
    std::unique_ptr<Link> link = stage(session, object, description, taken);
    set_route(std::move(taken));
    return link;
  }

 private:
  Sharing sharing_;
};

/// Makes a new object for each size.
class CreatedOrigin final : public RegisteringOrigin {
 public:
  CreatedOrigin(GlSession& session, const Description& description, const Sharing& sharing)
      : RegisteringOrigin(session, sharing) {
    std::string obstacle;
    if (sharing.route.value_or(Route::external) == Route::external && !sharing.through_host) {
      obstacle = external_obstacle(session, description);
      if (obstacle.empty()) obstacle = session.external_router().exporter().obstacle(description);
      if (obstacle.empty() || sharing.route) {
        set_route(session.choose_route(sharing, description.name, Route::external, obstacle));
        return;
      }
    }
    choose(session, description, own_format(description));
    if (route().route == Route::registered) set_route({Route::registered, obstacle});
  }

  [[nodiscard]] bool parks() const override { return route().route == Route::external; }

  std::shared_ptr<detail::Allocation> allocate(const Description& description, OptionalStream /*stream*/) override {
    const std::shared_ptr<GlSession> session = entered(description.name);
    const DeviceScope scope(device());
    const std::shared_ptr<Importable> object = make_object(*session, description);
    if (route().route != Route::external) {
      object->allocate(description, own_format(description));
      object->require_storage(description);
      object->clear(description);
      return session->adopt(register_or_stage(*session, object, description));
    }
    const detail::ExportedMemory exported = session->external_router().exporter().allocate(description);
    const ExternalMemory memory{exported.handle.get(), exported.size, 0, true};
    object->import(description, memory);
    object->clear(description);
    return session->adopt(link_external(*session, object, description, memory, exported.color_attachment));
  }
};

/// Links the application's object to CUDA, and again whenever it has new storage.
class BorrowedOrigin final : public RegisteringOrigin {
 public:
  BorrowedOrigin(GlSession& session, const std::shared_ptr<GlObject>& object, const Sharing& sharing)
      : RegisteringOrigin(session, sharing),
        keeper_(session.adopt(std::make_unique<Link>(detail::no_router(), object))),
        object_(object) {}
  ~BorrowedOrigin() override { keeper_->dropped = true; }

  [[nodiscard]] std::shared_ptr<GlObject> object(std::string_view name) const {
    auto object = object_.lock();
    if (!object) fail(ErrorCode::no_context, name, "the context that shared it has been destroyed");
    return object;
  }

  std::shared_ptr<detail::Allocation> allocate(const Description& description, OptionalStream /*stream*/) override {
    if (!linking_)
      fail(ErrorCode::invalid_argument, description.name,
           "its storage is the application's; resize it with glBufferData");
    const std::shared_ptr<GlSession> session = entered(description.name);
    const DeviceScope scope(device());
    const auto borrowed = object(description.name);
    if (const auto cuda = device(); cuda && description.format) require_cuda_image_limits(description, *cuda);
    choose(*session, description, internal_format_, borrowed->registration_obstacle());
    return session->adopt(register_or_stage(*session, borrowed, description));
  }

  void enter(std::string_view name) override { enter_session(*this, name); }

  void refresh(Resource& resource) override {
    const GlStorage now = object(resource.name())->storage();
    if (now == linked_) return;
    if (!now.extent.empty() && now.internal_format != internal_format_ && internal_format_ != 0) {
      fail(ErrorCode::unsupported_format, resource.name(), "it was shared as ", resource.description().texel_format(),
           " but is now ", format_of(now.internal_format, resource.name()), "; register it again");
    }
    if (!now.extent.empty()) internal_format_ = now.internal_format;
    unlink(resource);
    link(resource, now);
  }

  void resize_image(Resource& image, Extent extent) override {
    const Description resized = image.description().resized(extent);
    const auto borrowed = object(image.name());
    const std::shared_ptr<GlSession> session = entered(image.name());
    require_limits(*session, *borrowed, resized);
    refresh(image);
    const Description before = image.description();
    const SavedContents saved(session->gl(), *borrowed, before);
    try {
      replace_storage(image, resized, [&] { borrowed->clear(resized); });
    } catch (const Error&) {
      detail::FirstFailure second;
      second.attempt([&] { replace_storage(image, before, [&] { saved.restore(); }); });
      throw;
    }
  }

 private:
  void replace_storage(Resource& image, const Description& description, const std::function<void()>& fill) {
    const auto borrowed = object(image.name());
    unlink(image);
    borrowed->allocate(description, internal_format_);
    borrowed->require_storage(description);
    fill();
    refresh(image);
    if (description.extent.empty()) image.set_extent(description.extent);
  }

  /// CUDA must let go of old storage before OpenGL replaces it, and before it is registered again.
  void unlink(Resource& resource) {
    linked_.reset();
    resource.drop_memory();
    enter(resource.name());
  }

  void link(Resource& resource, const GlStorage& storage) {
    Description description = resource.description();
    description.extent = description.format ? storage.extent : Extent(storage.extent.width / description.element_size);
    if (description.format && !storage.extent.empty()) {
      description.layers = storage.layers;
      // A full chain stays one at every size, and a chain that a small size has cut short grows back.
      const bool full = storage.levels == description.full_chain_length();
      if (!full || description.most_levels < storage.levels)
        description.most_levels = full && storage.levels > 1 ? all_levels : storage.levels;
    }
    if (description.extent.empty() && description.rank < 2) description.extent = {};
    linking_ = true;
    detail::FirstFailure failure;
    failure.attempt([&] {
      Resource linked(description.resized(description.extent), resource.shared_origin());
      resource.take_memory_of(linked);
      linked_ = storage;
    });
    linking_ = false;
    failure.rethrow();
  }

  /// Holds the object in the session, which ends it on the GL thread, whichever thread drops this.
  std::shared_ptr<detail::Allocation> keeper_;
  std::weak_ptr<GlObject> object_;
  std::optional<GlStorage> linked_;
  GLenum internal_format_ = 0;
  bool linking_ = false;
};

}  // namespace

std::shared_ptr<detail::Origin> make_created_origin(GlSession& session, const Description& description,
                                                    const Sharing& sharing) {
  return std::make_shared<CreatedOrigin>(session, description, sharing);
}

std::shared_ptr<detail::Origin> make_imported_origin(GlSession& session, const Description& description,
                                                     const Sharing& sharing, const ExternalMemory& memory,
                                                     bool attachment) {
  require_inside(memory, description);
  if (description.format && format_info(*description.format).blue_first())
    fail(ErrorCode::unsupported_format, description.name, "OpenGL would take ", *description.format,
         " in imported memory for RGBA");
  if (memory.offset != 0 && session.graphics().name.starts_with("llvmpipe"))
    fail(ErrorCode::opengl, description.name,
         "llvmpipe ignores an offset in imported memory; export a dedicated allocation");
  const DeviceScope scope(session.device());
  const bool staging_asked = sharing.route == Route::staged || sharing.through_host;
  RouteInfo route = session.choose_route(sharing, description.name, Route::external,
                                         staging_asked ? "" : external_obstacle(session, description, memory));
  const std::shared_ptr<Importable> object = make_object(session, description);
  object->import(description, memory);
  auto link = route.route == Route::external ? link_external(session, object, description, memory, attachment)
                                             : stage(session, object, description, route);
  return std::make_shared<detail::FixedOrigin>(session, route, std::move(link));
}

std::shared_ptr<Resource> share_borrowed(GlSession& session, const std::shared_ptr<GlObject>& object,
                                         const Description& description, const Sharing& sharing) {
  const auto resource =
      std::make_shared<Resource>(description, std::make_shared<BorrowedOrigin>(session, object, sharing));
  resource->origin().refresh(*resource);
  if (resource->empty())
    fail(ErrorCode::invalid_argument, description.name,
         "it has no storage yet, or too little for one element; allocate that first");
  return resource;
}

const GlObject* object_of(const Resource& resource) {
  if (const auto* borrowed = dynamic_cast<const BorrowedOrigin*>(&resource.origin()))
    return borrowed->object(resource.name()).get();
  return resource.description().capacity.empty() ? nullptr : &static_cast<const GlObject&>(link_of(resource).object());
}

}  // namespace cugfx::gl
