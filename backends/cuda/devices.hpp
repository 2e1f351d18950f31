#pragma once

#include <filesystem>
#include <memory>

#include "backends/cuda/build.hpp"
#include "backends/cuda/gpu.hpp"
#include "backends/device/device.hpp"

// The devices on which a `kind = "cuda"` manifest runs.
namespace plumbline::backends::cuda {

std::unique_ptr<device::Device> open_simulator(const std::filesystem::path& manifest_directory,
                                               RaceDetection race_detection);
std::unique_ptr<device::Device> open_gpu(const std::filesystem::path& manifest_directory, const Gpu& gpu);

/// A simulator that also calls build_all_variants for each program that it compiles.
std::unique_ptr<device::Device> open_prebuilding_simulator(const std::filesystem::path& manifest_directory);

}  // namespace plumbline::backends::cuda
