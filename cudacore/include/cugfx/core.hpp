#pragma once

// Everything in cugfx::core.

#include <cugfx/error.hpp>
#include <cugfx/event.hpp>
#include <cugfx/runner.hpp>
#include <cugfx/stream.hpp>
#include <cugfx/surface.hpp>
#include <cugfx/texture.hpp>
