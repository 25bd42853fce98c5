#include "programs.hpp"

#include <sys/wait.h>

#include <fstream>

namespace cugfx::test {

namespace fs = std::filesystem;

std::string contents_of(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

FolderTest::FolderTest() {
  std::string name = fs::temp_directory_path() / "cugfx-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = name;
}

FolderTest::~FolderTest() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

Programs::Outcome Programs::shell(const std::string& command) {
  setenv("CUGFX_TEST_FOLDER", file("").c_str(), 1);
  setenv("CUGFX_TEST_PROGRAMS", fs::read_symlink("/proc/self/exe").parent_path().c_str(), 1);
  const std::string line = R"(cd "$CUGFX_TEST_FOLDER" && PATH="$CUGFX_TEST_PROGRAMS:$PATH" )" + command + " >out 2>err";
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): the commands are the tests' own
  return {WEXITSTATUS(status), contents_of(file("out")), contents_of(file("err"))};
}

void Programs::expect_test_card(const Outcome& outcome) {
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const testing::Pixels card = testing::load_png(file("card.png"));
  ASSERT_EQ(card.extent, Extent(255, 129));
  const auto bytes_at = [&](Offset at) { return encode(Format::rgba8_unorm, card.at(at)).x; };
  EXPECT_EQ(bytes_at({0, 0}), 0xff0000ff);
  EXPECT_EQ(bytes_at({254, 0}), 0xff00ff00);
  EXPECT_EQ(bytes_at({0, 128}), 0xffff0000);
  EXPECT_EQ(bytes_at({254, 128}), 0xff00ffff);
  for (int x = 0; x < 255; ++x) ASSERT_NEAR(card.at({x, 64}).y * 255, x + 0.5, 1.5) << x;
}

}  // namespace cugfx::test
