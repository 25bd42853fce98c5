#include <algorithm>
#include <cctype>
#include <cmath>

#include <cugfx/internal/fail.hpp>
#include <cugfx/testing/compare.hpp>

#include "environment.hpp"

namespace cugfx::testing {

namespace fs = std::filesystem;
using detail::text;

namespace {

constexpr std::array channels{&float4::x, &float4::y, &float4::z, &float4::w};

Offset position_of(std::size_t index, Extent extent) {
  return {index % extent.width, index / extent.width % extent.height, index / extent.width / extent.height};
}

/// Gives the largest difference in any one channel.
float distance(float4 a, float4 b) {
  float largest = 0;
  for (const auto channel : channels) {
    if (a.*channel == b.*channel || (std::isnan(a.*channel) && std::isnan(b.*channel))) continue;
    const float apart = std::abs(a.*channel - b.*channel);
    largest = std::isnan(apart) ? INFINITY : std::max(largest, apart);
  }
  return largest;
}

std::string describe(float4 c) { return text('(', c.x, ", ", c.y, ", ", c.z, ", ", c.w, ')'); }

/// Saves the pictures, and gives the end of a message that says where they are or why they could not be saved.
std::string save_evidence(const CompareOptions& options,
                          std::initializer_list<std::pair<const char*, const Pixels*>> pictures) {
  std::string name = options.name.empty() ? "image" : options.name;
  std::ranges::replace(name, '/', '_');
  try {
    fs::create_directories(options.folder);
    for (const auto& [role, pixels] : pictures) save_png(*pixels, options.folder / text(name, '.', role, ".png"));
    return text("; see ", fs::absolute(options.folder / name).string(), ".*.png");
  } catch (const std::exception& error) {
    return text("; the pictures were not saved: ", error.what());
  }
}

/// Compares the pictures, and draws `marks`: red where a texel differs, and grey where it is only within the tolerance.
Comparison measure(const Pixels& actual, const Pixels& expected, const CompareOptions& options, Pixels& marks) {
  if (!(options.tolerance >= 0))
    detail::fail(ErrorCode::invalid_argument, options.name, "the tolerance is ", options.tolerance);
  if (actual.extent != expected.extent)
    return {.message = text("the picture is ", actual.extent, ", not ", expected.extent)};
  Comparison result;
  marks = {actual.extent, Format::rgba8_unorm, std::vector<std::byte>(actual.extent.count() * 4)};
  for (std::size_t index = 0; index < actual.extent.count(); ++index) {
    const Offset at = position_of(index, actual.extent);
    const float apart = distance(actual.at(at), expected.at(at));
    // The same value may round differently when it is decoded from 8 bits and from 16, so a little slack is allowed.
    const bool differs =
        apart > options.tolerance + (actual.format == expected.format && options.tolerance == 0 ? 0 : 2e-7f);
    const float grey = apart > 2e-7f ? 0.25f : 0;
    const Texel mark = encode(Format::rgba8_unorm, differs ? float4{1, 0, 0, 1} : float4{grey, grey, grey, 1});
    std::memcpy(&marks.bytes[index * 4], &mark.x, 4);
    if (!differs || result.differing++ != 0) continue;
    result.first = at;
    result.message = text("the first is (", at.x, ", ", at.y, actual.extent.depth > 1 ? text(", ", at.z) : "",
                          "), which is ", describe(actual.at(at)), ", not ", describe(expected.at(at)));
  }
  result.passed = result.differing <= options.allowed;
  result.message = result.passed ? ""
                                 : text(result.differing, " of ", actual.extent.count(), " texels differ by more than ",
                                        options.tolerance, "; ", result.message);
  return result;
}

Comparison replace_reference(const Pixels& actual, const fs::path& reference) {
  for (std::size_t index = 0; index < actual.extent.count(); ++index) {
    const float4 value = actual.at(position_of(index, actual.extent));
    if (std::ranges::all_of(channels, [&](auto channel) { return value.*channel >= 0 && value.*channel <= 1; }))
      continue;
    return {.message =
                text("a PNG cannot hold ", describe(value), "; tone-map the picture, or compare it with Pixels")};
  }
  if (reference.has_parent_path()) fs::create_directories(reference.parent_path());
  save_png(actual, reference);
  return {.passed = true};
}

}  // namespace

bool updating_references() { return is_set("CUGFX_UPDATE_REFERENCES"); }

Comparison compare(const Pixels& actual, const Pixels& expected, const CompareOptions& options) {
  Pixels marks;
  Comparison result = measure(actual, expected, options, marks);
  if (result) return result;
  result.message +=
      marks.bytes.empty()
          ? save_evidence(options, {{"actual", &actual}, {"expected", &expected}})
          : save_evidence(options, {{"actual", &actual}, {"expected", &expected}, {"difference", &marks}});
  return result;
}

Comparison compare(const Pixels& actual, const fs::path& reference, const CompareOptions& options) {
  CompareOptions named = options;
  if (named.name.empty()) named.name = reference.stem();
  const Pixels stacked{{actual.extent.width, actual.extent.height * actual.extent.depth}, actual.format, actual.bytes};
  if (!fs::exists(reference)) {
    if (options.update) return replace_reference(stacked, reference);
    return {.message = text("there is no reference ", fs::absolute(reference).string(),
                            "; CUGFX_UPDATE_REFERENCES=1 writes it", save_evidence(named, {{"actual", &stacked}}))};
  }
  Pixels expected;
  try {
    expected = load_png(reference);
  } catch (const Error& error) {
    return {.message = error.what()};
  }
  if (!options.update) return compare(stacked, expected, named);
  Pixels marks;
  const Comparison result = measure(stacked, expected, named, marks);
  return result ? result : replace_reference(stacked, reference);
}

}  // namespace cugfx::testing
