#pragma once

#include <memory>
#include <optional>

#include "backends/cuda/gpu.hpp"
#include "backends/manifest/manifest.hpp"
#include "model/kernel.hpp"

// Plugins with a .cu source.
namespace plumbline::backends::cuda {

/// Runs on `gpu`, or in the simulator if there is none. run_sanitizer always uses the simulator's race
/// detector.
std::unique_ptr<Kernel> open_cuda_plugin(const Manifest& manifest, const std::optional<Gpu>& gpu);

void prebuild_cuda_plugin(const Manifest& manifest);

}  // namespace plumbline::backends::cuda
