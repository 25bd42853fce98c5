#pragma once

// The interface between the routes and the rest of cugfx. A route is a way of sharing a graphics object with CUDA: its
// `SharedStorage` shows the object to kernels, and its `Router` hands the object over and back.

#include <cugfx/internal/passes.hpp>
#include <cugfx/internal/resource.hpp>
#include <cugfx/sharing.hpp>

namespace cugfx::detail {

class SharedStorage;

/// One resource, on loan from graphics to CUDA.
struct Loan {
  /// This is null for new storage that belongs to no resource yet.
  Resource* resource;
  SharedStorage* storage;
  Access access;
};

/// Hands over all of one route's resources in one step. If `acquire` throws, graphics still has them. It queues only
/// waits, so the stream need not yet be in order with earlier work.
class Router {
 public:
  Router() = default;
  Router(const Router&) = delete;
  Router& operator=(const Router&) = delete;
  virtual ~Router() = default;

  virtual void acquire(std::span<const Loan> loans, cudaStream_t stream) = 0;
  virtual void release(std::span<const Loan> loans, cudaStream_t stream) = 0;
  /// Makes a stream wait for as much of graphics' work as earlier acquisitions have waited for. It returns false if the
  /// route cannot.
  virtual bool catch_up(cudaStream_t /*stream*/) { return false; }
  /// Waits on the host for the same work, if the route has a time-out for that, and returns false if it is stuck.
  virtual bool graphics_arrives() { return true; }

  /// Takes a ring's slot from graphics until `unpark`, so that runs on the slot need not wait for later graphics work.
  /// It does nothing on routes that would not gain by that.
  virtual void park(SharedStorage& /*storage*/) {}
  virtual void unpark(SharedStorage& /*storage*/) {}
};

/// Gives a router that does nothing. It serves storage that is staged through the host, whose copies are the whole
/// hand-over, and the engine level, where the application does the handing over.
Router& no_router();

/// Tells whether two graphics objects are handles to the same contents, where the API lets cugfx know.
struct ContentsId {
  enum class Kind : std::uint8_t { unknown, image, renderbuffer, buffer, file };

  [[nodiscard]] bool same_as(const ContentsId& other) const { return kind != Kind::unknown && *this == other; }
  friend bool operator==(const ContentsId&, const ContentsId&) = default;

  Kind kind = Kind::unknown;
  std::uint64_t handle = 0;
  std::uint64_t offset = 0;
};

/// Identifies exported memory by its file and offset. The result is unknown if the driver gives all its descriptors one
/// inode, as NVIDIA's does.
ContentsId contents_of(const ExternalMemory& memory);

/// An image or buffer of a graphics API.
class GraphicsObject {
 public:
  GraphicsObject() = default;
  GraphicsObject(const GraphicsObject&) = delete;
  GraphicsObject& operator=(const GraphicsObject&) = delete;
  virtual ~GraphicsObject() = default;

  [[nodiscard]] const ContentsId& contents() const { return contents_; }
  void set_contents(const ContentsId& contents) { contents_ = contents; }
  /// Whether this can be used in place of another object that has the same contents and description.
  [[nodiscard]] virtual bool stands_for(const GraphicsObject& other) const = 0;

 private:
  ContentsId contents_;
};

/// A buffer as CUDA has mapped it. Something else owns the memory.
struct MappedBytes final : Storage {
  std::byte* address(Space /*space*/) override { return first; }

  std::byte* first = nullptr;
};

/// The storage of a shared resource: its graphics object, and what its route needs to show that to CUDA.
class SharedStorage : public Storage {
 public:
  SharedStorage(Router& router, std::shared_ptr<GraphicsObject> object) : router_(router), object_(std::move(object)) {}

  std::byte* address(Space space) override { return backing().address(space); }
  cudaSurfaceObject_t surface(Space space, int level) override { return backing().surface(space, level); }
  cudaTextureObject_t texture(Space space, const Sampler& sampler, std::optional<int> level) override {
    return backing().texture(space, sampler, level);
  }
  cudaArray_t array(int level) final { return backing().array(level); }

  [[nodiscard]] Router& router() const { return router_; }
  [[nodiscard]] GraphicsObject& object() const { return *object_; }
  /// Gives the storage that the router hands over. That is this one, unless the resource is staged on the GPU: then it
  /// is the shared buffer that the contents are copied through.
  virtual SharedStorage& carrier() { return *this; }
  /// Whether kernels work on a copy of the contents.
  [[nodiscard]] virtual bool staged() const { return false; }

  /// The staged route copies in these. The first two come before and after the router's `acquire`, and the last two
  /// before and after its `release`. Each pair is called only if the access needs that copy.
  virtual void start_reading(const Description& /*description*/) {}
  virtual void finish_reading(const Description& /*description*/, cudaStream_t /*stream*/) {}
  virtual void start_writing(const Description& /*description*/, cudaStream_t /*stream*/) {}
  virtual void finish_writing(const Description& /*description*/) {}

 private:
  /// The memory that kernels work on: CUDA's view of the object, or the staged route's copy of it.
  virtual Storage& backing() = 0;

  Router& router_;
  std::shared_ptr<GraphicsObject> object_;
};

/// A source whose storage is always a `SharedStorage`.
class SharedSource : public MemorySource {
 public:
  using MemorySource::MemorySource;

  [[nodiscard]] bool shared() const final { return true; }
  [[nodiscard]] std::string_view kind() const override {
    return route_.route == Route::staged ? "on the staged route" : "shared with graphics";
  }
  [[nodiscard]] const RouteInfo& route() const { return route_; }
  /// Whether a ring may keep the resource from graphics between runs. It may not keep an object that the application
  /// owns, because that can be destroyed at any time.
  [[nodiscard]] virtual bool parks() const { return false; }
  /// Whether only cugfx uses the memory from graphics' side. CUDA then keeps it until the Vulkan queue needs it.
  [[nodiscard]] virtual bool working() const { return false; }
  /// Tells whether the resource was last used in the Vulkan queue, and not by CUDA.
  [[nodiscard]] bool last_used_in_queue() const { return last_used_in_queue_; }
  void note_use(bool in_queue) { last_used_in_queue_ = in_queue; }

 protected:
  void set_route(RouteInfo route) { route_ = std::move(route); }

 private:
  RouteInfo route_;
  bool last_used_in_queue_ = false;
};

/// The source of a resource whose memory the application chose, and which therefore cannot be resized.
class FixedSource : public SharedSource {
 public:
  FixedSource(std::optional<Device> device, std::weak_ptr<RunnerState> maker, RouteInfo route)
      : SharedSource(device, std::move(maker)) {
    set_route(std::move(route));
  }

  Kept<Storage> allocate(const Description& description, OptionalStream stream) final;
  void resize_image(Resource& image, Extent extent) final;
  [[nodiscard]] bool foreign() const final { return true; }
};

/// The resource must be shared.
inline SharedSource& source_of(const Resource& resource) { return static_cast<SharedSource&>(resource.source()); }

/// Tells whether a ring may park the resource. It need not be shared: a plain one stops being so when it goes home,
/// which can happen during a loan.
inline bool is_parkable(const Resource& resource) { return resource.source().shared() && source_of(resource).parks(); }

/// The resource must be shared, and must not be empty.
inline SharedStorage& storage_of(const Resource& resource) { return static_cast<SharedStorage&>(resource.storage()); }

inline bool asks_for_staging(const Sharing& sharing) { return sharing.route == Route::staged || sharing.through_host; }

Description describe(const ImageDesc& desc, const Sharing& sharing);
/// Describes a buffer of as many whole elements as fit in `bytes`.
Description describe_buffer(std::string name, std::size_t bytes, std::size_t element_size, const Sharing& sharing);

}  // namespace cugfx::detail
