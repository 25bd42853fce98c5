#pragma once

#include <cugfx/testing/pixels.hpp>

namespace cugfx::testing {

/// Returns whether the environment variable `CUGFX_UPDATE_REFERENCES` is 1.
bool updating_references();

struct CompareOptions {
  /// The most that a channel may differ by, in the units of `Pixels::at`. The default is one 8-bit step.
  float tolerance = 1.0f / 255;
  /// The number of texels that may differ by more than the tolerance.
  std::size_t allowed = 0;
  /// The folder in which a failed comparison writes NAME.actual.png, NAME.expected.png and NAME.difference.png.
  std::filesystem::path folder = "cugfx-failures";
  /// The NAME of those files. The default is the reference's name, or "image" if there is no reference file.
  std::string name{};
  /// If set, a reference file that is missing or differs is replaced, and the comparison does not fail.
  bool update = updating_references();
};

/// The result of `compare`, which converts to true if the comparison passed.
struct Comparison {
  bool passed = false;
  /// The number of texels that differ by more than the tolerance, and the position of the first.
  std::size_t differing = 0;
  std::optional<Offset> first{};
  /// Says why the comparison failed, and where its pictures were written.
  std::string message{};

  explicit operator bool() const { return passed; }
};

/// Compares two pictures texel by texel. Their formats may differ, but their sizes must be equal. NaN equals only NaN.
Comparison compare(const Pixels& actual, const Pixels& expected, const CompareOptions& options = {});
/// Compares a picture with a reference PNG file. A reference that is missing or unreadable fails the comparison.
Comparison compare(const Pixels& actual, const std::filesystem::path& reference, const CompareOptions& options = {});

}  // namespace cugfx::testing
