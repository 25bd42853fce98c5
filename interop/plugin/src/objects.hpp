#pragma once

// The objects that the handles of the C API stand for.

#include <variant>

#include <cugfx/gl.hpp>
#include <cugfx/internal/tensor_converter.hpp>
#include <cugfx/vulkan.hpp>

#include "handles.hpp"

namespace cugfx::plugin {

struct ContextObject final : Object {
  static constexpr std::string_view noun = "context";

  template <class Api>
  explicit ContextObject(Api made) : api(std::move(made)) {}

  Context& context() {
    return std::visit([](Context& base) -> Context& { return base; }, api);
  }
  template <class Api>
  Api& as() {
    if (Api* wanted = std::get_if<Api>(&api)) return *wanted;
    fail(ErrorCode::invalid_argument, noun, "it is for the other graphics API");
  }

  std::variant<gl::Context, vk::Context> api;
};

/// The alternatives are in the order of the element types in cugfx.h.
using AnyBuffer =
    std::variant<Buffer<std::uint8_t>, Buffer<std::uint16_t>, Buffer<__half>, Buffer<float>, Buffer<std::int32_t>>;

struct RingObject : Object {
  static constexpr std::string_view noun = "ring";

  /// Gives the index of the new current slot.
  virtual std::size_t advance() = 0;
  virtual void resize(Extent extent) = 0;
  /// Gives a handle to the next slot, or else to the previous one.
  virtual std::variant<Image, AnyBuffer> follower(bool next) = 0;

  std::weak_ptr<ContextObject> context;
};

struct ResourceObject final : Object {
  static constexpr std::string_view noun = "resource";

  ResourceObject(const std::shared_ptr<ContextObject>& maker, std::variant<Image, AnyBuffer> made)
      : context(maker), shared(std::move(made)) {}

  [[nodiscard]] bool is_image() const { return std::holds_alternative<Image>(shared); }
  [[nodiscard]] const Handle& handle() const;
  /// Each of these throws if the resource is of the other kind.
  Image& image();
  AnyBuffer& buffer();

  std::weak_ptr<ContextObject> context;
  std::variant<Image, AnyBuffer> shared;
  detail::TensorConverter converter;
  /// This is set if the resource follows a ring.
  std::shared_ptr<RingObject> ring;
};

struct MappingObject final : Object {
  static constexpr std::string_view noun = "mapping";

  MappingObject(Mapping made, std::optional<Device> on) : mapping(std::move(made)), device(on) {}
  void close() override { mapping.unmap(); }

  /// Gives the elements of a mapped buffer as bytes.
  [[nodiscard]] std::span<std::byte> bytes(const AnyBuffer& buffer) const;

  Mapping mapping;
  /// There is no device on the `host` executor.
  std::optional<Device> device;
};

struct GraphObject final : Object {
  static constexpr std::string_view noun = "graph";

  explicit GraphObject(std::string name) : graph(std::move(name)) {}

  Graph graph;
};

struct ParamObject final : Object {
  static constexpr std::string_view noun = "parameter";
  using Bytes = std::array<std::byte, 4096>;

  ParamObject(const void* initial, std::size_t bytes);
  void set(const void* from, std::size_t bytes) const;

  /// Gives the parameter as the type that a ready-made pass needs. Throws if it has another size.
  template <class T>
  [[nodiscard]] const Param<T>& as(std::string_view name) const {
    if (size != sizeof(T)) fail(ErrorCode::invalid_argument, name, "it has ", size, " bytes, and needs ", sizeof(T));
    return std::get<Param<T>>(value);
  }

  std::size_t size;
  /// C gives a parameter no type, so the alternative is chosen by its size alone.
  std::variant<Param<Bytes>, Param<float>, Param<float4>> value;
};

cudaStream_t stream_of(void* given);
Sampler sampler_of(const cugfx_sampler* given);
kernels::Transfer transfer_of(std::uint32_t number);
kernels::ColorMap color_map_of(std::uint32_t number);

}  // namespace cugfx::plugin
