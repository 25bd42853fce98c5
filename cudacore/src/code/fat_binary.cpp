#include <elf.h>
#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>

#include <cugfx/internal/device_code.hpp>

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
  std::uint32_t compressed_size;
  std::uint32_t options_offset;
  std::uint32_t code_version;
  std::uint32_t architecture;
  std::uint64_t name;
  std::uint64_t flags;
  std::uint64_t reserved;
  std::uint64_t unpacked_size;
};

constexpr std::uint32_t fat_binary_magic = 0xba55ed50;
constexpr std::uint16_t ptx_kind = 1;
constexpr std::uint16_t cubin_kind = 2;
constexpr std::uint64_t lz4_flag = 0x2000;
constexpr std::uint64_t zstd_flag = 0x8000;
constexpr std::size_t largest_image = std::size_t{1} << 30U;

template <class T>
T read(const void* address) {
  T value{};
  std::memcpy(&value, address, sizeof value);
  return value;
}

CodeImage image_of(const EntryHeader& header, std::span<const std::byte> entry) {
  CodeImage image{.architecture = static_cast<int>(header.architecture),
                  .packed = entry.subspan(header.header_size),
                  .unpacked_size = header.unpacked_size,
                  .entry = entry};
  if (header.kind == ptx_kind) image.kind = CodeImage::Kind::ptx;
  if (header.kind == cubin_kind) image.kind = CodeImage::Kind::cubin;
  if ((header.flags & (lz4_flag | zstd_flag)) == 0) return image;
  image.compression = (header.flags & zstd_flag) != 0 ? CodeImage::Compression::zstd : CodeImage::Compression::lz4;
  image.packed = image.packed.first(std::min<std::size_t>(header.compressed_size, image.packed.size()));
  return image;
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

std::string CodeImage::unpack() const {
  const auto* source = reinterpret_cast<const char*>(packed.data());
  if (compression == Compression::none) return {source, packed.size()};
  if (std::max(unpacked_size, packed.size()) > largest_image) return {};
  std::string result(unpacked_size, '\0');
  const bool whole = compression == Compression::zstd
                         ? ZSTD_decompress(result.data(), result.size(), source, packed.size()) == result.size()
                         : std::cmp_equal(LZ4_decompress_safe(source, result.data(), static_cast<int>(packed.size()),
                                                              static_cast<int>(result.size())),
                                          result.size());
  return whole ? result : std::string();
}

std::vector<CodeImage> images_in(std::span<const std::byte> code) {
  const std::span container = fat_binary_at(code.data());
  if (container.empty())
    return {{.kind = is_cubin(code) ? CodeImage::Kind::cubin : CodeImage::Kind::ptx, .packed = code}};
  std::vector<CodeImage> images;
  for (auto rest = container.subspan(read<Header>(code.data()).header_size); rest.size() >= sizeof(EntryHeader);) {
    const auto header = read<EntryHeader>(rest.data());
    if (header.header_size == 0 || header.header_size > rest.size() ||
        header.content_size > rest.size() - header.header_size)
      break;
    images.push_back(image_of(header, rest.first(header.header_size + header.content_size)));
    rest = rest.subspan(images.back().entry.size());
  }
  return images;
}

std::vector<std::byte> keep_only_ptx(std::span<const std::byte> code) {
  if (is_cubin(code)) return {};
  if (fat_binary_at(code.data()).empty()) return {code.begin(), code.end()};
  auto header = read<Header>(code.data());
  std::vector<std::byte> result(code.begin(), code.begin() + header.header_size);
  for (const CodeImage& image : images_in(code)) {
    if (image.kind == CodeImage::Kind::ptx) result.insert(result.end(), image.entry.begin(), image.entry.end());
  }
  header.content_size = result.size() - header.header_size;
  if (header.content_size == 0) return {};
  std::memcpy(result.data(), &header, sizeof header);
  return result;
}

}  // namespace cugfx::detail
