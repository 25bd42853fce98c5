#pragma once

#include <nlohmann/json.hpp>

#include <functional>

namespace cugfx::info {

using Json = nlohmann::ordered_json;

/// Runs `probe` in a process of its own, so that a driver that crashes or hangs costs only this part of the report.
/// Any failure gives `{"problem": why}`. The caller must not have used CUDA.
Json isolated(const std::function<Json()>& probe);

/// `cuda`, `vulkan`, `opengl` and `window`, each with its `devices` or a `problem`.
Json survey();

/// What to change, in plain words.
std::vector<std::string> advise(const Json& report);

/// Device names come from drivers, and need not be valid UTF-8.
inline std::string to_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace); }

}  // namespace cugfx::info
