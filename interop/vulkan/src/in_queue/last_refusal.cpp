#include "in_queue/last_refusal.hpp"

#include <algorithm>
#include <cstring>

#include <cugfx/internal/device_code.hpp>

namespace cugfx::vk {

using detail::PassData;
using detail::Resource;

namespace {

/// A handle is a small number like any other, so the words that are null count too.
std::uint64_t sum_of_addresses(const detail::ParamState& param) {
  std::uint64_t sum = 0;
  for (std::size_t offset = 0; offset + sizeof sum <= param.size; offset += sizeof sum) {
    std::uint64_t word = 0;
    std::memcpy(&word, static_cast<const std::byte*>(param.bytes) + offset, sizeof word);
    if (detail::looks_like_address(word)) sum += word;
    if (word == 0) sum += (offset + 1) << 48U;
  }
  return sum;
}

bool uses(const PassData& pass, const Resource& resource) {
  return std::ranges::any_of(pass.uses,
                             [&](const detail::Use& use) { return use.target.resource().get() == &resource; });
}

}  // namespace

const Error* LastRefusal::refuse(const PassData& pass, const Error& error, bool follows_selections) {
  cause_ = {.pass = &pass, .follows_selections = follows_selections};
  cause_.stamp = stamp_of(pass);
  return &error_.emplace(error);
}

const Error* LastRefusal::refuse(const Resource& resource, const Error& error, std::string_view why) {
  cause_ = {.resource = &resource, .stamp = resource.version(), .why = why};
  return &error_.emplace(error);
}

const Error* LastRefusal::against_a_pass() const {
  return error_ && cause_.pass != nullptr && cause_.stamp == stamp_of(*cause_.pass) ? &*error_ : nullptr;
}

const Error* LastRefusal::against(const Resource& resource, std::string_view why) const {
  const bool known = cause_.resource == &resource && cause_.stamp == resource.version() && cause_.why == why;
  // A pass that was refused may have exposed its buffers in CUDA since, and is still the cause to name.
  const bool exposed = resource.address_taken() && cause_.pass != nullptr && uses(*cause_.pass, resource);
  return (known || exposed) && error_ ? &*error_ : nullptr;
}

/// Gives a number that changes with anything that could make the pass fit. The numbers in a parameter, which may
/// change in each frame, do not count.
std::uint64_t LastRefusal::stamp_of(const PassData& pass) const {
  std::uint64_t stamp = pass.version() + heap_.version();
  for (const auto& param : pass.params) stamp += param->version();
  for (const detail::Argument& argument : pass.arguments) {
    if (argument.param && !argument.opaque.empty()) stamp += sum_of_addresses(*argument.param);
  }
  for (const detail::Use& use : pass.uses) {
    stamp += use.target.resource()->version();
    if (cause_.follows_selections && use.target.selection()) stamp += use.target.selection()->version() << 32U;
  }
  return stamp;
}

}  // namespace cugfx::vk
