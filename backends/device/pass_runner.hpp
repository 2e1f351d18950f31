#pragma once

#include <map>
#include <memory>
#include <vector>

#include "backends/device/device.hpp"
#include "backends/device/kernel_config.hpp"
#include "backends/device/memory_image.hpp"

namespace plumbline::backends::device {

/// Runs a kernel's passes on one device, and caches the compiled programs.
class PassRunner {
 public:
  /// `target_info` determines the variables `units` and `gpu`. For a sanitizer's device it describes the real
  /// device, so that both run the same launches.
  PassRunner(const DeviceKernelConfig& config, std::unique_ptr<Device> device, DeviceInfo target_info);

  /// Compiles for this problem and compares each pass with its signature. Throws InputError.
  void validate_passes(const Problem& problem, double dt);

  Field compute_forces(const Problem& problem);
  State advance_state(const Problem& problem, const StepParameters& step_parameters);

  /// Whether the problem needs more than one work group, and more than one tile in each pass that uses shared
  /// memory.
  bool needs_multiple_tiles(const Problem& problem, double dt);

  Device& get_device() { return *device_; }

  /// The variables of the most recent call.
  const VariableValues& get_variable_values() const { return values_; }

 private:
  struct CompiledProgram {
    std::unique_ptr<Program> program;
    std::vector<Signature> signatures;  ///< By entry index.
  };

  /// A pass and its entry point for the current call.
  struct CompiledPass {
    const PassConfig* config = nullptr;
    Program* program = nullptr;
    const Signature* signature = nullptr;
    std::size_t entry_index = 0;
  };

  void prepare_call(const Problem& problem, double dt);
  void compile_passes();
  const CompiledProgram& get_or_compile_program(const Build& build);
  bool is_pass_enabled(const PassConfig& pass) const;
  void run_pass(const CompiledPass& pass);
  void run_stage(Stage stage);
  Timing run_call(Stage stage, std::uint64_t step_count);
  void read_state(Bodies& bodies) const;

  const DeviceKernelConfig& config_;
  std::unique_ptr<Device> device_;
  DeviceInfo target_info_;
  std::map<Build, CompiledProgram> program_cache_;
  std::vector<CompiledPass> passes_;
  VariableValues values_;
  MemoryImage memory_;
};

}  // namespace plumbline::backends::device
