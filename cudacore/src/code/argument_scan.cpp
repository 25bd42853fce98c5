// Looks through the values that a pass takes, for addresses and handles that would mean nothing in the Vulkan queue.

#include <bit>
#include <cstring>

#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/internal/cuda_support.hpp>
#include <cugfx/internal/device_code.hpp>

#include "code/kernel_registry.hpp"

namespace cugfx::detail {

namespace {

using Word = std::uint64_t;

bool is_cuda_address(Word word) { return memory_type_at(std::bit_cast<void*>(word)) != cudaMemoryTypeUnregistered; }

/// What the kernel may do with one word.
struct WordUse {
  /// It loads this very word, and follows or stores it.
  bool is_loaded = false;
  /// It may get at the word in a way that cannot be followed. The word may then be mere padding.
  bool may_be_reached = false;
  bool is_handle = false;
  bool is_stored_globally = false;
};

WordUse use_of(const KernelFacts& facts, std::size_t parameter, std::size_t offset) {
  WordUse use{.may_be_reached = facts.follows(from_elsewhere)};
  for (const ParameterWord& word : facts.words) {
    if (word.parameter != parameter || word.offset.value_or(offset) != offset) continue;
    (word.offset ? use.is_loaded : use.may_be_reached) = true;
    use.is_handle |= word.is_handle;
    use.is_stored_globally |= word.is_stored_globally;
  }
  return use;
}

/// Gives what is wrong with the word, or nothing.
std::string_view fault_of(Word word, const WordUse& use, bool is_pointer, const LocateAddress& locate) {
  if (word == 0 || is_tagged_handle(word)) return {};
  if (use.is_handle) return "a texture or surface handle that cugfx did not supply; pass the image itself";
  const AddressKind kind = locate(word);
  if (kind == AddressKind::argument && use.is_stored_globally)
    return "the address of a buffer, which it may store; use memory from the context's `allocate`";
  if (kind != AddressKind::elsewhere) return {};
  const bool is_address =
      is_pointer || (looks_like_address(word) && (use.is_loaded || (use.may_be_reached && is_cuda_address(word))));
  return is_address ? "an address that the queue cannot reach; take that memory from the context's `allocate`, or pass "
                      "a buffer"
                    : std::string_view();
}

}  // namespace

Verdict holds_only_reachable_addresses(const PassData& pass, void* const* arguments, int architecture,
                                       const LocateAddress& locate) {
  const std::shared_ptr<const KernelFacts> facts = facts_of(pass.kernel, architecture);
  for (std::size_t index = 0; index < pass.arguments.size(); ++index) {
    const Argument& argument = pass.arguments[index];
    if (argument.opaque.empty() || may_be_published(argument)) continue;
    for (std::size_t offset = 0; offset + sizeof(Word) <= argument.size; offset += sizeof(Word)) {
      Word word = 0;
      std::memcpy(&word, static_cast<const std::byte*>(arguments[index]) + offset, sizeof word);
      const std::string_view fault = fault_of(word, use_of(*facts, index, offset), argument.raw_pointer, locate);
      if (!fault.empty())
        return obstacle("it takes ", argument.opaque, ", in which its kernel '", facts->name, "' gets ", fault);
    }
  }
  return {};
}

}  // namespace cugfx::detail
