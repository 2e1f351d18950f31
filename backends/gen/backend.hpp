#pragma once

#include "backends/worker/server.hpp"

namespace plumbline::backends::gen {

/// Runs manifests with kind = "gen" on the emulator. Each floating-point model is listed as a separate
/// device.
Backend make_backend();

}  // namespace plumbline::backends::gen
