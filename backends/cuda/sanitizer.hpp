#pragma once

#include <memory>
#include <string>

#include "backends/manifest/manifest.hpp"
#include "model/kernel.hpp"

namespace plumbline::backends::cuda {

/// Wraps a kernel that runs on a GPU. Its run_sanitizer omits the simulator's race detector if the simulator
/// cannot run the source. With `thorough` it also runs compute-sanitizer, if that is installed and can
/// attach. `device_request` is the WorkerOptions::device that selected the GPU.
std::unique_ptr<Kernel> add_compute_sanitizer(std::unique_ptr<Kernel> kernel, const Manifest& manifest,
                                              const std::string& device_request);

}  // namespace plumbline::backends::cuda
