#pragma once

#include <gmock/gmock.h>

#include <filesystem>

#include "support/gpu.hpp"

namespace cugfx::test {

std::string contents_of(const std::filesystem::path& path);

/// Gives each test a folder of its own.
class FolderTest : public ::testing::Test {
 protected:
  FolderTest();
  ~FolderTest() override;

  [[nodiscard]] std::filesystem::path file(const std::string& name) const { return folder_ / name; }

 private:
  std::filesystem::path folder_;
};

/// Runs the built programs as a user does. Their folder is this program's own.
class Programs : public FolderTest {
 protected:
  struct Outcome {
    int status;
    std::string out;
    std::string err;
  };

  /// In the test's folder.
  Outcome shell(const std::string& command);

  static constexpr const char* draw_card =
      "cugfx-demo --scene test-card --size 255x129 --frames 3 --no-ui --screenshot card.png";
  void expect_test_card(const Outcome& outcome);
};

}  // namespace cugfx::test
