#pragma once

#include <functional>
#include <string>
#include <vector>

#include "backends/worker/client.hpp"
#include "reports/run_result.hpp"

// Selects and opens kernels, for every workflow that runs them.
namespace plumbline::workflows {

struct DeviceRequest {
  backends::WorkerOptions worker;
  bool require_gpu = false;      ///< A kernel that does not run on a GPU fails.
  bool require_verdict = false;  ///< A skipped or uninformative kernel fails, unless its device is missing.
};

/// The manifests of the named kernels. Without names: all bundled kernels, or with `require_gpu` those that
/// can run on a GPU. Throws InputError.
std::vector<backends::Manifest> select_kernels(const std::vector<std::string>& kernel_names,
                                               const DeviceRequest& device);

/// Opens the kernel in a worker process and passes it to `run_checks`. Exceptions are recorded in the result
/// as a failure, a skip or an error.
reports::KernelResult run_kernel(const backends::Manifest& manifest, const DeviceRequest& device,
                                 const std::function<properties::SuiteResult(Kernel&)>& run_checks);

}  // namespace plumbline::workflows
