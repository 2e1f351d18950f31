#pragma once

#include <expected>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "backends/plugin/sanitizer_report.hpp"
#include "backends/toolchain/compile_job.hpp"
#include "backends/worker/client.hpp"

namespace plumbline::backends {

/// Runs an instrumented build of a plugin in a second worker, into which the sanitizer's runtime library is
/// preloaded. It compiles the plugin and starts the worker on first use.
class Sanitizer {
 public:
  Sanitizer(std::string name, Manifest manifest) : name_(std::move(name)), manifest_(std::move(manifest)) {}
  virtual ~Sanitizer() = default;

  const std::string& get_name() const { return name_; }

  /// Calls the kernel's entry points, and throws KernelFault for the sanitizer's first report. Returns the
  /// reason if the sanitizer cannot check the kernel, now or in an earlier call. A crash or a timeout without
  /// a report is such a reason, because the instrumentation may have caused it.
  std::expected<void, std::string> check_problem(const Problem& problem, double dt);

 protected:
  struct Setup {
    CompileJob job;
    WorkerOptions options;
    std::vector<std::filesystem::path> preloaded_libraries;
  };

  /// Adds the sanitizer's flags, environment and runtime. Throws SanitizerLimitError if it is unavailable.
  virtual void configure_setup(Setup& setup) = 0;

  /// Throws KernelFault if the output of a call has a report of a fault, or SanitizerLimitError if it shows
  /// that the sanitizer is unreliable for this kernel.
  virtual void check_output(const SanitizerReport& report) = 0;

  /// The shared runtime of the compiler that links `job`. `name` is "asan", "ubsan" or "tsan". Throws
  /// SanitizerLimitError if it is not installed.
  static std::filesystem::path find_runtime(const CompileJob& job, const std::string& name);

  const std::filesystem::path& get_instrumented_library() const { return instrumented_library_; }

 private:
  void start_worker();
  void run_problem(const Problem& problem, double dt);

  std::string name_;
  Manifest manifest_;
  std::filesystem::path instrumented_library_;
  std::vector<std::filesystem::path> source_files_;
  std::unique_ptr<WorkerKernel> worker_;
  std::optional<std::string> omission_reason_;
};

}  // namespace plumbline::backends
