#include "texel_model.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace cugfx::test {

namespace {

/// Five bits of exponent, and a sign if there are 16 bits in all.
double small_float(std::uint32_t bits, unsigned width) {
  const int fraction_bits = width == 16 ? 10 : static_cast<int>(width) - 5;
  const int exponent = static_cast<int>((bits >> fraction_bits) & 31U);
  const double fraction = std::ldexp(bits & ((1U << fraction_bits) - 1), -fraction_bits);
  const double magnitude = exponent == 0 ? std::ldexp(fraction, -14) : std::ldexp(1 + fraction, exponent - 15);
  return (bits & 0x8000U) != 0 ? -magnitude : magnitude;
}

std::uint32_t bits_at(std::span<const std::byte> texel, unsigned first, unsigned count) {
  std::uint64_t word = 0;
  std::memcpy(&word, &texel[first / 8], std::min(sizeof word, texel.size() - (first / 8)));
  return static_cast<std::uint32_t>((word >> (first % 8)) & ((1ULL << count) - 1));
}

double from_srgb(double value) { return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4); }

float4 to_color(const Channels& c) {
  return {static_cast<float>(c[0]), static_cast<float>(c[1]), static_cast<float>(c[2]), static_cast<float>(c[3])};
}

}  // namespace

TexelModel::TexelModel(Format format) {
  const std::string name(to_string(format));
  const std::size_t end = name.find('_');
  constexpr std::array<std::string_view, 6> numbers{"unorm", "snorm", "srgb", "uint", "sint", "float"};
  number_ = static_cast<Number>(std::ranges::find(numbers, name.substr(end + 1, name.find('_', end + 1) - end - 1)) -
                                numbers.begin());
  unsigned next_bit = 0;
  for (std::size_t at = 0; at < end;) {
    const std::size_t digits = name.find_first_of("0123456789", at);
    std::size_t length = 0;
    const auto bits = static_cast<unsigned>(std::stoi(name.substr(digits), &length));
    for (const char letter : name.substr(at, digits - at)) {
      shared_exponent_ |= letter == 'e';
      if (letter != 'e') fields_.push_back({letter == 'd' ? 0 : std::string_view("rgba").find(letter), next_bit, bits});
      next_bit += bits;
    }
    at = digits + length;
  }
}

double TexelModel::highest(const Field& field) const {
  return std::ldexp(1, static_cast<int>(field.bits) - (number_ == Number::snorm || number_ == Number::sint ? 1 : 0)) -
         1;
}

double TexelModel::lowest(const Field& field) const {
  if (number_ == Number::snorm) return -highest(field);
  return number_ == Number::sint ? -highest(field) - 1 : 0;
}

Channels TexelModel::stored(std::span<const std::byte> texel) const {
  Channels channels{0, 0, 0, 1};
  for (const Field& field : fields_) {
    const std::uint32_t bits = bits_at(texel, field.first_bit, field.bits);
    double& value = channels.at(field.channel);
    if (shared_exponent_) {
      value = std::ldexp(bits, static_cast<int>(bits_at(texel, 27, 5)) - 24);
    } else if (number_ == Number::floating) {
      value = field.bits == 32 ? std::bit_cast<float>(bits) : small_float(bits, field.bits);
    } else {
      const double whole = bits > highest(field) ? bits - std::ldexp(1, static_cast<int>(field.bits)) : bits;
      value = std::max(whole, lowest(field)) / (integer() ? 1 : highest(field));
    }
  }
  return channels;
}

Channels TexelModel::ideal(float4 color) const {
  const Channels given{color.x, color.y, color.z, color.w};
  Channels channels{0, 0, 0, 1};
  for (const Field& field : fields_) {
    double value = given.at(field.channel);
    if (number_ != Number::floating) {
      const double scale = integer() ? 1 : highest(field);
      value = std::clamp(value, lowest(field) / scale, highest(field) / scale);
    } else if (field.bits < 16) {
      value =
          std::clamp(value, 0.0, shared_exponent_ ? 65408 : 65536 - std::ldexp(1, 20 - static_cast<int>(field.bits)));
    }
    if (number_ == Number::srgb && field.channel < 3)
      value = value <= 0.0031308 ? 12.92 * value : (1.055 * std::pow(value, 1 / 2.4)) - 0.055;
    channels.at(field.channel) = value;
  }
  return channels;
}

double TexelModel::step(const Channels& ideal, std::size_t channel) const {
  const auto field = std::ranges::find(fields_, channel, &Field::channel);
  if (field == fields_.end()) return 0;
  // A float, which is what kernels compute in, has no finer steps than these.
  if (field->bits >= 24)
    return integer() ? std::max(1.0, std::abs(ideal.at(channel)) * 1e-6)
                     : 1e-6 * std::max(1.0, std::abs(ideal.at(channel)));
  if (number_ != Number::floating) return integer() ? 1 : 1 / highest(*field);
  const double magnitude = shared_exponent_ ? std::max({ideal[0], ideal[1], ideal[2]}) : std::abs(ideal.at(channel));
  const int fraction_bits = field->bits == 16 ? 10 : static_cast<int>(field->bits) - 5;
  return std::ldexp(std::max(magnitude, field->bits == 16 ? 1.0 : 0x1p-14), shared_exponent_ ? -8 : -fraction_bits) *
         1.01;
}

float4 TexelModel::linear(Channels stored) const {
  for (std::size_t i = 0; number_ == Number::srgb && i < 3; ++i) stored.at(i) = from_srgb(stored.at(i));
  return to_color(stored);
}

float2 TexelModel::span() const {
  const Field& first = fields_.front();
  if (integer()) return {static_cast<float>(lowest(first)), static_cast<float>(highest(first))};
  if (number_ == Number::floating && fields_.size() > 1) return {first.bits < 16 ? 0.0f : -40.0f, 300};
  return {number_ == Number::snorm ? -1.0f : 0.0f, 1};
}

namespace {

// Both endpoints of a block are the same, and every index picks the first.
struct BlockWriter {
  std::vector<std::byte>& bytes;
  std::array<unsigned, 4> v;
  bool is_signed;
  Channels c{0, 0, 0, 1};
  unsigned next_bit = 0;

  void put(unsigned value, unsigned bits) {
    for (unsigned bit = 0; bit < bits; ++bit, ++next_bit)
      bytes.at(next_bit / 8) |= static_cast<std::byte>(((value >> (bit % 32)) & 1U) << (next_bit % 8));
  }
  void put_channel(std::size_t i) {
    put(v.at(i) * 4 * 0x101, 16);
    put(0, 48);
    c.at(i) = v.at(i) * 4 / (is_signed ? 127.0 : 255.0);
  }
  void put_plain_alpha() {
    put(v[3] * 0x11111111, 64);
    c[3] = v[3] / 15.0;
  }
  void put_565() {
    put(((v[0] << 11U) | (v[1] << 6U) | v[2]) * 0x10001, 32);
    c = {v[0] / 31.0, v[1] * 2 / 63.0, v[2] / 31.0, c[3]};
  }
  void put_bc6() {
    const unsigned base = is_signed ? 200 : 400;
    put(3, 5);
    for (std::size_t i = 0; i < 6; ++i) put(base + v.at(i % 3), 10);
    for (std::size_t i = 0; i < 3; ++i)
      c.at(i) = small_float((((base + v.at(i)) * 64) + 32) * 31 / (is_signed ? 32 : 64), 16);
  }
  void put_bc7() {
    put(64, 7);
    for (std::size_t i = 0; i < 8; ++i) put(v.at(i / 2) * 4, 7);
    for (std::size_t i = 0; i < 4; ++i) c.at(i) = v.at(i) * 8 / 255.0;
  }
};

}  // namespace

UniformBlock::UniformBlock(Format format, unsigned seed) : bytes(texel_size(format)) {
  const std::string_view name = to_string(format);
  BlockWriter block{.bytes = bytes,
                    .v = {seed % 31, (seed / 3) % 32, (seed * 7) % 29, (seed * 3) % 16},
                    .is_signed = name.ends_with("snorm") || name.ends_with("_float")};
  const char kind = name[2];
  if (kind == '2') block.put_plain_alpha();
  if (kind == '3') block.put_channel(3);
  if (kind <= '3') block.put_565();
  if (kind == '4' || kind == '5') block.put_channel(0);
  if (kind == '5') block.put_channel(1);
  if (kind == '6') block.put_bc6();
  if (kind == '7') block.put_bc7();
  for (std::size_t i = 0; name.ends_with("srgb") && i < 3; ++i) block.c.at(i) = from_srgb(block.c.at(i));
  color = to_color(block.c);
}

}  // namespace cugfx::test
