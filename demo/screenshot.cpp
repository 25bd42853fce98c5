#include "screenshot.hpp"

#include <stb_image_write.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

namespace cugfx::demo {

namespace fs = std::filesystem;

namespace {

[[noreturn]] void refuse(const fs::path& path, const std::string& reason) {
  throw std::runtime_error("cannot write '" + path.string() + "': " + reason);
}

}  // namespace

void require_png_path(const fs::path& path) {
  if (strcasecmp(path.extension().c_str(), ".png") != 0) refuse(path, "the name must end in .png");
  const fs::path folder = fs::absolute(path).parent_path();
  if (!fs::is_directory(folder)) refuse(path, "there is no such folder");
  if (fs::exists(path) && !fs::is_regular_file(path)) refuse(path, "it is not a file");
  if (access(folder.c_str(), W_OK) != 0 || (fs::exists(path) && access(path.c_str(), W_OK) != 0))
    refuse(path, std::strerror(errno));
}

void save_png(const Screenshot& screenshot, const fs::path& path) {
  const fs::path partial = path.string() + "." + std::to_string(getpid());
  std::ofstream file(partial, std::ios::binary);
  const auto append = [](void* stream, void* data, int size) {
    static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(data), size);
  };
  const bool encoded =
      stbi_write_png_to_func(append, &file, static_cast<int>(screenshot.extent.width),
                             static_cast<int>(screenshot.extent.height), 4, screenshot.texels.data(), 0) != 0;
  file.close();
  if (!encoded || !file) {
    const std::string reason = std::strerror(errno);
    std::error_code ignored;
    fs::remove(partial, ignored);
    refuse(path, reason);
  }
  fs::rename(partial, path);
}

}  // namespace cugfx::demo
