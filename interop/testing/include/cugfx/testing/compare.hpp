#pragma once

#include <cugfx/testing/pixels.hpp>

namespace cugfx::testing {

/// Whether `CUGFX_UPDATE_REFERENCES` is 1.
bool updating_references();

struct CompareOptions {
  /// The most that a channel may differ by, in the units of `Pixels::at`. By default, one 8-bit step.
  float tolerance = 1.0f / 255;
  /// How many texels may differ by more.
  std::size_t allowed = 0;
  /// A failure writes NAME.actual.png, NAME.expected.png and NAME.difference.png here.
  std::filesystem::path folder = "cugfx-failures";
  /// By default the reference's, or "image".
  std::string name{};
  /// Replaces a reference that is missing or differs, instead of failing.
  bool update = updating_references();
};

struct Comparison {
  bool passed = false;
  std::size_t differing = 0;
  std::optional<Offset> first{};
  /// Why it failed, and where the pictures are.
  std::string message{};

  explicit operator bool() const { return passed; }
};

/// The formats may differ. NaN equals only NaN.
Comparison compare(const Pixels& actual, const Pixels& expected, const CompareOptions& options = {});
/// A reference that is missing or unreadable fails the comparison.
Comparison compare(const Pixels& actual, const std::filesystem::path& reference, const CompareOptions& options = {});

}  // namespace cugfx::testing
