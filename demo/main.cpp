#include <iostream>

#include "app.hpp"

int main(int argc, char** argv) try {
  if (const auto options = cugfx::demo::parse_options(argc, argv)) cugfx::demo::run(*options);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "cugfx-demo: " << error.what() << '\n';
  return 1;
}
