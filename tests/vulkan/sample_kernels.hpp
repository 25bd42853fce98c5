#pragma once

// Kernels as applications write them. They are compiled several times, with the options that applications use.

#include <map>
#include <string>

#include <cugfx/core.hpp>

namespace cugfx::test {

/// Each records one thread of a kernel that leaves a number in `result`. By name.
using SampleKernels = std::map<std::string, std::function<Pass<>(Graph&, Runner&, const Slice<int>& result)>>;

/// The kernels that a Vulkan queue must turn away for their code, with words that the reason must have.
inline const std::map<std::string, std::string>& refusals() {
  static const std::map<std::string, std::string> words{{"reads_constant", "'cugfx::test::gain'"},
                                                        {"counts", "'cugfx::test::counter'"},
                                                        {"keeps_static", "::calls'"},
                                                        {"prints", "printf"},
                                                        {"asserts", "NDEBUG"},
                                                        {"allocates", "device heap"},
                                                        {"recurses", "recurse"},
                                                        {"follows_pointer", "loads from 'elements'"},
                                                        {"follows_integer", "or 'elements'"},
                                                        {"follows_argument", "integer argument"},
                                                        {"stores_pointer", "store an address in 'elements'"},
                                                        {"stores_integer", "may store an address"},
                                                        {"samples_handle", "loads from 'elements'"}};
  return words;
}

/// The usual build, with PTX that is compressed with Zstandard.
SampleKernels usual_samples();
SampleKernels lz4_samples();
SampleKernels debug_samples();
SampleKernels machine_code_samples();

}  // namespace cugfx::test
