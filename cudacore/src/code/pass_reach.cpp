#include <algorithm>

#include <cugfx/internal/device_code.hpp>
#include <cugfx/internal/fail.hpp>

#include "code/kernel_registry.hpp"

namespace cugfx::detail {

namespace {

using Evidence = KernelFacts::Evidence;

constexpr std::string_view remedy_for_elements =
    "; store indices instead, or mark the element type with `using plain_data = void;` if it holds no address";

template <class Wanted>
Sources parameters_where(const PassData& pass, const Wanted& wanted) {
  Sources sources = 0;
  for (std::size_t index = 0; index < pass.arguments.size(); ++index) {
    if (wanted(pass.arguments[index])) sources |= from_parameter(index);
  }
  return sources;
}

/// Gives the quoted names of the pass's buffers that have such elements, joined by "or". It is empty if there are none.
std::string buffers_of(const PassData& pass, Elements elements, bool written = false) {
  std::string names;
  for (const Argument& argument : pass.arguments) {
    if (argument.use && argument.elements == elements && (!written || argument.use->writes()))
      names += text(names.empty() ? "'" : " or '", argument.use->target.name(), '\'');
  }
  return names;
}

Verdict follows_no_element(const PassData& pass, const KernelFacts& facts) {
  const auto follows = [&](Sources sources) {
    return std::ranges::any_of(facts.addresses, [&](Sources address) { return (address & sources) != 0; });
  };
  std::string buffers = buffers_of(pass, Elements::unknown);
  if (!buffers.empty() && facts.evidence != Evidence::calls) {
    return obstacle("the elements of ", buffers, " may hold addresses, and there is no PTX to show that its kernel '",
                    facts.name, "' follows none", remedy_for_elements);
  }
  // Even a buffer of numbers may have addresses cast into it. It is suspected only if the kernel follows an address
  // that is known to come from global memory.
  if (!follows(buffers.empty() ? from_memory : from_memory | from_elsewhere)) return {};
  if (buffers.empty()) buffers = buffers_of(pass, Elements::numbers);
  if (buffers.empty()) return {};
  return obstacle("its kernel '", facts.name, "' may follow an address or a CUDA handle that it loads from ", buffers,
                  remedy_for_elements);
}

Verdict follows_no_integer(const PassData& pass, const KernelFacts& facts) {
  const Sources integers = parameters_where(pass, [](const Argument& argument) { return argument.wide_integer; });
  if (std::ranges::none_of(facts.addresses,
                           [&](Sources address) { return address != 0 && (address & ~integers) == 0; }))
    return {};
  return obstacle("its kernel '", facts.name,
                  "' uses a 64-bit integer argument as an address; pass the buffer or image itself");
}

}  // namespace

Verdict stays_within_uses(const PassData& pass, int architecture) {
  if (!pass.opaque.empty())
    return obstacle(
        "it takes ", pass.opaque,
        ", so it may use memory that cugfx cannot see; pass buffers and images as arguments, and mark a type "
        "that holds no address with `using plain_data = void;`");
  if (pass.kernel == nullptr) return obstacle("it runs code that cugfx cannot see");
  const std::shared_ptr<const KernelFacts> facts = facts_of(pass.kernel, architecture);
  if (facts->evidence == Evidence::none)
    return obstacle(
        "its kernel's code cannot be read; build it with PTX, in a program or shared library that links cugfx");
  const bool exact = facts->evidence == Evidence::calls;
  const std::string subject =
      exact ? text("its kernel '", facts->name, '\'') : text("the file of its kernel '", facts->name, '\'');
  const std::string_view or_ptx = exact ? "" : ", or build with PTX so that each kernel is judged alone";
  if (!facts->variable.empty()) {
    return obstacle(
        subject, " uses the device variable '", facts->variable,
        "', of which a Vulkan queue would have a separate copy; pass the value as an argument or in a working buffer",
        or_ptx);
  }
  if (facts->outside_call == "vprintf")
    return obstacle(subject, " calls printf, which only CUDA serves; remove the call", or_ptx);
  if (facts->outside_call == "__assertfail")
    return obstacle(subject, " calls assert, which only CUDA serves; define NDEBUG", or_ptx);
  if (facts->outside_call == "malloc" || facts->outside_call == "free")
    return obstacle(subject,
                    " uses the device heap (malloc or new), which only CUDA has; give it a working buffer instead",
                    or_ptx);
  if (!facts->outside_call.empty())
    return obstacle(subject, " calls '", facts->outside_call, "', which only CUDA serves; remove the call", or_ptx);
  if (facts->unbounded_stack) {
    return obstacle(
        "its kernel '", facts->name,
        "' may recurse, call through a pointer or use alloca, so its stack has no known size; use loops and "
        "direct calls",
        or_ptx);
  }
  return follows_no_element(pass, *facts).and_then([&] { return follows_no_integer(pass, *facts); });
}

Verdict stores_no_address(const PassData& pass, int architecture) {
  const std::shared_ptr<const KernelFacts> facts = facts_of(pass.kernel, architecture);
  const Sources addresses =
      from_variable | parameters_where(pass, [](const Argument& argument) { return argument.use.has_value(); });
  std::string buffers;
  if ((facts->stored & addresses) != 0) buffers = buffers_of(pass, Elements::unknown, true);
  if (buffers.empty() && (facts->stored_globally & addresses) != 0) buffers = buffers_of(pass, Elements::numbers, true);
  if (buffers.empty()) return {};
  return obstacle("its kernel '", facts->name, "' may store an address in ", buffers, remedy_for_elements);
}

bool may_read_as_constant(const PassData& pass, int architecture) {
  const std::shared_ptr<const KernelFacts> facts = facts_of(pass.kernel, architecture);
  return facts->evidence != Evidence::calls || (facts->read_as_constant & ~from_variable) != 0;
}

}  // namespace cugfx::detail
