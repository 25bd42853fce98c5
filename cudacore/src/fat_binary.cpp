#include "fat_binary.hpp"

#include <elf.h>

#include <cstdint>
#include <cstring>

namespace cugfx::detail {

namespace {

struct Header {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_size;
  std::uint64_t content_size;
};

struct EntryHeader {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_size;
  std::uint64_t content_size;
};

constexpr std::uint32_t fat_binary_magic = 0xba55ed50;
constexpr std::uint16_t ptx_kind = 1;

template <class T>
T read(const void* address) {
  T value{};
  std::memcpy(&value, address, sizeof value);
  return value;
}

}  // namespace

std::span<const std::byte> fat_binary_at(const void* address) {
  const auto header = read<Header>(address);
  if (header.magic != fat_binary_magic) return {};
  return {static_cast<const std::byte*>(address), header.header_size + header.content_size};
}

bool is_cubin(std::span<const std::byte> code) {
  return code.size() >= SELFMAG && std::memcmp(code.data(), ELFMAG, SELFMAG) == 0;
}

std::vector<std::byte> keep_only_ptx(std::span<const std::byte> fat_binary) {
  if (is_cubin(fat_binary)) return {};
  if (fat_binary_at(fat_binary.data()).empty()) return {fat_binary.begin(), fat_binary.end()};
  auto header = read<Header>(fat_binary.data());
  std::vector<std::byte> result(fat_binary.begin(), fat_binary.begin() + header.header_size);
  for (auto rest = fat_binary.subspan(header.header_size); rest.size() >= sizeof(EntryHeader);) {
    const auto entry = read<EntryHeader>(rest.data());
    const std::size_t size = entry.header_size + entry.content_size;
    if (size == 0 || size > rest.size()) break;
    if (entry.kind == ptx_kind) result.insert(result.end(), rest.data(), rest.data() + size);
    rest = rest.subspan(size);
  }
  header.content_size = result.size() - header.header_size;
  if (header.content_size == 0) return {};
  std::memcpy(result.data(), &header, sizeof header);
  return result;
}

}  // namespace cugfx::detail
