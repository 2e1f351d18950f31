#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "properties/suite/suite.hpp"
#include "workflows/baseline/baseline.hpp"
#include "workflows/runner/kernel_runner.hpp"

namespace plumbline::workflows {

struct CheckRequest {
  properties::SuiteConfig suite;
  DeviceRequest device;
  std::filesystem::path replay_directory = "plumbline-failures";
  std::optional<BaselineGate> baseline;
};

/// Called for one result at a time, in the order of the manifests, as soon as the result is complete.
using ResultCallback = std::function<void(reports::KernelResult&)>;

/// Checks the kernels in parallel, writes a replay file for each failure, and applies the baseline.
std::vector<reports::KernelResult> check_kernels(const std::vector<backends::Manifest>& manifests,
                                                 const CheckRequest& request,
                                                 const ResultCallback& on_result);

}  // namespace plumbline::workflows
