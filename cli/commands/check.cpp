#include <fmt/core.h>

#include <ranges>

#include "cli/arguments/check_arguments.hpp"
#include "cli/arguments/snapshot_arguments.hpp"
#include "support/errors.hpp"
#include "workflows/benchmark/benchmark.hpp"

namespace plumbline::cli {
namespace {

using backends::Manifest;

/// Times one kernel at a time, after all checks, so that nothing else loads the machine. It changes no
/// verdict.
void add_speed_samples(reports::RunResult& run, const std::vector<Manifest>& manifests,
                       const backends::WorkerOptions& options) {
  for (auto [result, manifest] : std::views::zip(run.kernels, manifests)) {
    if (!result.has_passed() || result.is_simulated()) continue;
    try {
      result.speed = workflows::sample_speed(manifest, options, run.seed);
    } catch (const std::runtime_error& error) {
      result.notes.push_back(fmt::format("not timed: {}", error.what()));
      print_text(fmt::format("{}: {}\n", result.info.name, result.notes.back()));
    }
  }
}

class CheckCommand : public Command {
 public:
  std::vector<Argument> list_arguments() override {
    std::vector<Argument> argument_list{
        {"KERNEL", &kernel_names_,
         "Names of bundled kernels or paths of manifests; all bundled kernels by default"},
        {"--baseline", &baseline_path_, "Also fail a kernel that has regressed from this baseline file"},
        {"--update-baseline", &update_baseline_,
         "Record the kernels that pass in the baseline, and show the changes"},
        {"--max-error-growth", &max_error_growth_,
         "The factor by which an error must grow to fail its baseline; 2 by default"}};
    suite_.append_arguments(argument_list);
    reports_.append_arguments(argument_list);
    argument_list.push_back({"--snapshot", &snapshot_path_, "Also check on the bodies in this file"});
    snapshot_arguments_.append_arguments(argument_list);
    return argument_list;
  }

  ExitStatus run() override {
    workflows::CheckRequest request = suite_.make_request();
    const std::vector<Manifest> manifests = workflows::select_kernels(kernel_names_, request.device);
    reports_.validate_paths(manifests, {baseline_path_.value_or(""), snapshot_path_.value_or("")});
    request.baseline = open_baseline(manifests);
    reports::RunResult run = reports::start_run(request.suite.seed, request.suite.thorough);
    run.are_kernels_named = !kernel_names_.empty();
    load_snapshot(request.suite, run);

    print_text(reports::format_heading(run) + "\n");
    run.kernels = workflows::check_kernels(
        manifests, request, [&](const reports::KernelResult& result) { reports_.print_result(result); });
    if (run.kernels.size() != 1) print_text(reports::format_summary(run) + "\n");
    if (reports_.is_html_requested()) add_speed_samples(run, manifests, request.device.worker);
    return reports_.write_reports(run);
  }

 private:
  std::optional<workflows::BaselineGate> open_baseline(const std::vector<Manifest>& manifests) const {
    if (!baseline_path_) {
      if (!update_baseline_ && !max_error_growth_) return std::nullopt;
      throw InputError("--update-baseline and --max-error-growth require --baseline FILE");
    }
    const double max_error_growth = parse_max_error_growth(max_error_growth_);
    using enum workflows::BaselineMode;
    return workflows::BaselineGate(*baseline_path_, update_baseline_ ? update : compare, max_error_growth,
                                   manifests);
  }

  void load_snapshot(properties::SuiteConfig& config, reports::RunResult& run) const {
    if (!snapshot_path_) {
      if (snapshot_arguments_.resolve_constants({}).make_force_law() == ForceLaw()) return;
      throw InputError("--G and --eps require --snapshot FILE");
    }
    Snapshot snapshot = read_snapshot(*snapshot_path_, snapshot_arguments_.get_snapshot_options());
    const auto constants = snapshot_arguments_.resolve_constants(snapshot);
    run.snapshot_description = fmt::format("{} with N = {}, {}", *snapshot_path_, snapshot.bodies.size(),
                                           constants.format_constants());
    config.snapshot = Problem{.bodies = std::move(snapshot.bodies), .law = constants.make_force_law()};
  }

  std::vector<std::string> kernel_names_;
  std::optional<std::string> baseline_path_;
  bool update_baseline_ = false;
  std::optional<double> max_error_growth_;
  std::optional<std::string> snapshot_path_;
  SuiteArguments suite_;
  ReportArguments reports_;
  SnapshotArguments snapshot_arguments_;
};

const bool registered = register_command(
    {"check",
     "Check kernels against the oracle, and diagnose those that fail",
     {"plumbline check", "plumbline check my-kernel.toml --thorough",
      "plumbline check my-kernel.toml --baseline baseline.toml --update-baseline",
      "plumbline check my-kernel.toml --baseline baseline.toml --require gpu --junit report.xml"},
     std::make_unique<CheckCommand>()});

}  // namespace
}  // namespace plumbline::cli
