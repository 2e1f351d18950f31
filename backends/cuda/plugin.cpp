#include "backends/cuda/plugin.hpp"

#include "backends/cuda/build.hpp"
#include "backends/cuda/kernel_library.hpp"
#include "backends/plugin/plugin.hpp"
#include "backends/worker/kernel_decorator.hpp"
#include "support/errors.hpp"

namespace plumbline::backends::cuda {
namespace {

BuildConfig make_plugin_config(const Manifest& manifest) {
  return {.directory = manifest.get_directory(), .sources = manifest.sources};
}

/// A plugin whose library contains its own CUDA runtime: NVIDIA's, or the simulator's.
class LoadedPlugin final : public Kernel {
 public:
  LoadedPlugin(const std::filesystem::path& library, const Manifest& manifest,
               std::optional<SimulatorLibrary> simulator)
      : simulator_(std::move(simulator)),
        take_last_error_(reinterpret_cast<int (*)()>(load_symbol(library, "plumbline_take_last_error"))),
        plugin_(call_library([&] { return load_plugin(library, manifest); })) {}

  const KernelInfo& get_info() const override { return plugin_->get_info(); }

  Field compute_forces(const Problem& problem) override {
    return call_with_memory_check(problem, [&] { return plugin_->compute_forces(problem); });
  }

  State advance_state(const Problem& problem, const StepParameters& step_parameters) override {
    return call_with_memory_check(problem, [&] { return plugin_->advance_state(problem, step_parameters); });
  }

  std::string run_sanitizer(const Problem& problem, double dt, bool thorough) override {
    return call_with_memory_check(problem, [&] { return plugin_->run_sanitizer(problem, dt, thorough); });
  }

 private:
  template <class Function>
  std::invoke_result_t<Function> call_library(const Function& function) const {
    return simulator_ ? simulator_->invoke_checked(function) : function();
  }

  /// Converts a failure after a failed device allocation to DeviceLimitError. The cause is in
  /// cudaGetLastError, unless a library such as Thrust has cleared it and put its name into an exception.
  template <class Function>
  std::invoke_result_t<Function> call_with_memory_check(const Problem& problem,
                                                        const Function& function) const try {
    take_last_error_();
    return call_library(function);
  } catch (const KernelFault& fault) {
    const bool is_failed_call =
        fault.kind == KernelFault::Kind::error_status || fault.kind == KernelFault::Kind::crash;
    const bool is_out_of_memory = take_last_error_() == out_of_memory_status ||
                                  std::string_view(fault.what()).contains("cudaErrorMemoryAllocation");
    if (is_failed_call && is_out_of_memory && problem.bodies.size() > max_always_supported_body_count) {
      check_status(out_of_memory_status);
    }
    throw;
  }

  std::optional<SimulatorLibrary> simulator_;
  int (*take_last_error_)();
  std::unique_ptr<Kernel> plugin_;
};

std::unique_ptr<Kernel> load_for_simulator(const Manifest& manifest, RaceDetection race_detection) {
  const std::filesystem::path library = build_for_simulator(make_plugin_config(manifest), race_detection);
  return std::make_unique<LoadedPlugin>(library, manifest, SimulatorLibrary(library));
}

std::unique_ptr<Kernel> load_for_gpu(const Manifest& manifest, const Gpu& gpu) {
  const std::filesystem::path library = build_for_gpu(make_plugin_config(manifest), gpu.architecture);
  set_current_gpu(gpu);
  start_cuda_runtime(library);
  return std::make_unique<LoadedPlugin>(library, manifest, std::nullopt);
}

class CudaPlugin final : public KernelDecorator {
 public:
  CudaPlugin(const Manifest& manifest, const std::optional<Gpu>& gpu)
      : KernelDecorator(gpu ? load_for_gpu(manifest, *gpu)
                            : load_for_simulator(manifest, RaceDetection::disabled)),
        manifest_(manifest) {
    const Device device = gpu ? gpu->device : get_simulator_device();
    KernelInfo& info = get_mutable_info();
    info.device = device.name;
    info.driver = device.driver;
    info.device_class = device.device_class;
    info.sanitizer_body_count = race_detector_body_count;
  }

  std::string run_sanitizer(const Problem& problem, double dt, bool thorough) override {
    if (!instrumented_plugin_) instrumented_plugin_ = load_for_simulator(manifest_, RaceDetection::enabled);
    call_entry_points(*instrumented_plugin_, problem, dt);
    // The plugin's guard pages check only its host code, whereas the largest size exists for the device code.
    if (problem.bodies.size() < race_detector_body_count || thorough)
      KernelDecorator::run_sanitizer(problem, dt, thorough);
    return race_detector_name;
  }

 private:
  Manifest manifest_;
  std::unique_ptr<Kernel> instrumented_plugin_;
};

}  // namespace

std::unique_ptr<Kernel> open_cuda_plugin(const Manifest& manifest, const std::optional<Gpu>& gpu) {
  return std::make_unique<CudaPlugin>(manifest, gpu);
}

void prebuild_cuda_plugin(const Manifest& manifest) { build_all_variants(make_plugin_config(manifest)); }

}  // namespace plumbline::backends::cuda
