#include <cugfx/format.hpp>

namespace cugfx {

cudaChannelFormatDesc cuda_channels(Format format) {
  const FormatInfo info = format_info(format);
  const auto bits = [&](int channel) { return channel < info.channels ? info.channel_size() * 8 : 0; };
  const bool is_float = info.encoding == Encoding::float16 || info.encoding == Encoding::float32;
  return {bits(0), bits(1), bits(2), bits(3), is_float ? cudaChannelFormatKindFloat : cudaChannelFormatKindUnsigned};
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
