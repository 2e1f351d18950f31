#include <fmt/core.h>

#include "backends/cuda/devices.hpp"
#include "backends/cuda/kernel_library.hpp"
#include "backends/cuda/plugin.hpp"
#include "backends/cuda/sanitizer.hpp"
#include "backends/device/kernel.hpp"
#include "backends/worker/kernel_decorator.hpp"
#include "backends/worker/server.hpp"
#include "support/errors.hpp"

namespace plumbline::backends::cuda {
namespace {

/// The GPUs by ordinal, followed by the simulator.
std::vector<Device> make_device_list(const std::vector<Gpu>& gpus) {
  std::vector<Device> devices(gpus.size() + 1, get_simulator_device());
  for (const Gpu& gpu : gpus) devices[gpu.ordinal] = gpu.device;
  return devices;
}

/// Uses the simulator if `gpu` is empty.
std::unique_ptr<Kernel> open_on_device(const Manifest& manifest, const std::optional<Gpu>& gpu) {
  if (get_backend_traits(manifest.kind).uses_plugin_interface) return open_cuda_plugin(manifest, gpu);
  return device::make_kernel(manifest, [&] {
    return gpu ? open_gpu(manifest.get_directory(), *gpu)
               : open_simulator(manifest.get_directory(), RaceDetection::disabled);
  });
}

/// Uses the simulator instead of an unusable GPU, and reports `reason` in KernelInfo::driver.
std::unique_ptr<Kernel> open_fallback_simulator(const Manifest& manifest, const std::string& reason) try {
  auto kernel = std::make_unique<KernelDecorator>(open_on_device(manifest, std::nullopt));
  kernel->get_mutable_info().driver = reason;
  return kernel;
} catch (const UnsupportedFeatureError& error) {
  throw UnsupportedFeatureError(fmt::format("{}; {}", error.what(), reason));
} catch (const MissingDependencyError& error) {
  throw MissingDependencyError(fmt::format("{}; {}", error.what(), reason));
}

std::unique_ptr<Kernel> open_cuda_kernel(const Manifest& manifest, const WorkerSession& session) {
  const std::vector<Gpu> gpus = list_gpus();
  const std::size_t device_index = choose_device(make_device_list(gpus), session.device);
  if (device_index == gpus.size()) return open_on_device(manifest, std::nullopt);
  const Gpu& gpu = gpus[device_index];
  try {
    return add_compute_sanitizer(open_on_device(manifest, gpu), manifest, session.device);
  } catch (const UnavailableError& error) {
    if (!session.device.empty()) throw;
    return open_fallback_simulator(manifest,
                                   fmt::format("{} is not used: {}", gpu.device.name, error.what()));
  }
}

void prebuild_cuda_kernel(const Manifest& manifest) {
  if (get_backend_traits(manifest.kind).uses_plugin_interface) {
    prebuild_cuda_plugin(manifest);
  } else {
    device::make_kernel(manifest, [&] { return open_prebuilding_simulator(manifest.get_directory()); });
  }
}

}  // namespace
}  // namespace plumbline::backends::cuda

int main(int argc, char** argv) {
  using namespace plumbline::backends;
  const Backend backend{
      .open_kernel = cuda::open_cuda_kernel,
      .list_devices = [] { return cuda::make_device_list(cuda::list_gpus()); },
      .compile_variants = cuda::prebuild_cuda_kernel,
  };
  return run_worker(argc, argv, backend);
}
