#include <cugfx/format.hpp>

namespace cugfx {

namespace {

cudaChannelFormatDesc block_channels(FormatInfo info) {
  const bool variant = info.encoding == Encoding::srgb8 || info.encoding == Encoding::snorm8;
  const auto either = [variant](cudaChannelFormatKind usual, cudaChannelFormatKind srgb_or_signed, int channels = 4) {
    return cudaChannelFormatDesc{8, channels > 1 ? 8 : 0, channels > 2 ? 8 : 0, channels > 2 ? 8 : 0,
                                 variant ? srgb_or_signed : usual};
  };
  switch (info.packing) {
    case Packing::bc1:
      return either(cudaChannelFormatKindUnsignedBlockCompressed1, cudaChannelFormatKindUnsignedBlockCompressed1SRGB);
    case Packing::bc2:
      return either(cudaChannelFormatKindUnsignedBlockCompressed2, cudaChannelFormatKindUnsignedBlockCompressed2SRGB);
    case Packing::bc3:
      return either(cudaChannelFormatKindUnsignedBlockCompressed3, cudaChannelFormatKindUnsignedBlockCompressed3SRGB);
    case Packing::bc4:
      return either(cudaChannelFormatKindUnsignedBlockCompressed4, cudaChannelFormatKindSignedBlockCompressed4, 1);
    case Packing::bc5:
      return either(cudaChannelFormatKindUnsignedBlockCompressed5, cudaChannelFormatKindSignedBlockCompressed5, 2);
    case Packing::bc6u:
      return {16, 16, 16, 0, cudaChannelFormatKindUnsignedBlockCompressed6H};
    case Packing::bc6s:
      return {16, 16, 16, 0, cudaChannelFormatKindSignedBlockCompressed6H};
    default:
      return either(cudaChannelFormatKindUnsignedBlockCompressed7, cudaChannelFormatKindUnsignedBlockCompressed7SRGB);
  }
}

}  // namespace

cudaChannelFormatDesc cuda_channels(Format format) {
  using enum Encoding;
  const FormatInfo info = format_info(format);
  if (info.compressed()) return block_channels(info);
  if (info.packed()) return {32, 0, 0, 0, cudaChannelFormatKindUnsigned};
  const auto bits = [&](int channel) { return channel < info.channels ? info.channel_size() * 8 : 0; };
  const bool is_signed = info.signed_integer() || info.encoding == snorm8 || info.encoding == snorm16;
  const cudaChannelFormatKind whole = is_signed ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned;
  const bool is_float = info.encoding == float16 || info.encoding == float32;
  return {bits(0), bits(1), bits(2), bits(3), is_float ? cudaChannelFormatKindFloat : whole};
}

std::string_view to_string(Format format) {
  switch (format) {
#define CUGFX_ROW(name, ...) \
  case Format::name:         \
    return #name;
    CUGFX_FORMATS(CUGFX_ROW)
#undef CUGFX_ROW
  }
  return "unknown";
}

}  // namespace cugfx
