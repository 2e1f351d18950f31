#pragma once

#include "workflows/replay/replay_file.hpp"
#include "workflows/runner/kernel_runner.hpp"

namespace plumbline::workflows {

/// The manifest of the kernel that `replay` was recorded from. Throws InputError.
backends::Manifest find_recorded_manifest(const Replay& replay);

/// Runs the recorded test case on a kernel. The result's notes list what has changed since the recording.
reports::KernelResult run_replay(const Replay& replay, const backends::Manifest& manifest,
                                 const DeviceRequest& device);

}  // namespace plumbline::workflows
