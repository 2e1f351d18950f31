#include "workflows/compare/compare.hpp"

#include <fmt/core.h>

#include <utility>

#include "cli/arguments/check_arguments.hpp"
#include "snapshots/snapshot.hpp"
#include "support/errors.hpp"

namespace plumbline::cli {
namespace {

using reports::KernelResult;

/// Parses a factor, such as 1.1, or a percentage, such as 10%.
double parse_slowdown(const std::string& text) {
  const bool is_percentage = text.ends_with('%');
  if (const auto number = parse_decimal(text.substr(0, text.size() - (is_percentage ? 1 : 0)))) {
    const double factor = is_percentage ? 1 + number->value / 100 : number->value;
    if (factor >= 1) return factor;
  }
  throw InputError(fmt::format(
      "--max-slowdown = '{}'; expected a factor >= 1, as in 1.1, or a percentage, as in 10%", text));
}

std::string format_comparison_line(const properties::CheckResult& result) {
  return fmt::format("{}: {}{}", result.check, result.verdict == properties::Verdict::fail ? "FAIL  " : "",
                     result.detail);
}

class CompareCommand : public Command {
 public:
  std::vector<Argument> list_arguments() override {
    std::vector<Argument> argument_list{
        {.name = "OLD_KERNEL",
         .value = &old_kernel_name_,
         .help = "The name of a bundled kernel or the path of a manifest",
         .required = true},
        {.name = "NEW_KERNEL",
         .value = &new_kernel_name_,
         .help = "The kernel that is to replace it",
         .required = true},
        {"--max-slowdown", &max_slowdown_,
         "Fail if the new kernel is significantly slower than this: 1.1 or 10%"},
        {"--max-error-growth", &max_error_growth_, "Fail if an error grows by this factor; 2 by default"},
        {"--n", &body_count_, "The number of bodies to time"}};
    workload_.append_arguments(argument_list);
    suite_.append_arguments(argument_list);
    reports_.append_arguments(argument_list);
    return argument_list;
  }

  ExitStatus run() override {
    const workflows::CheckRequest request = suite_.make_request();
    const workflows::SpeedComparisonRequest speed_request = make_speed_request(request);
    const double max_error_growth = parse_max_error_growth(max_error_growth_);
    const auto manifests = workflows::select_kernels({old_kernel_name_, new_kernel_name_}, request.device);
    reports_.validate_paths(manifests);
    reports::RunResult run = reports::start_run(request.suite.seed, request.suite.thorough);

    print_text(reports::format_heading(run) + "\n");
    const char* name_suffix = " (old)";
    run.kernels = workflows::check_kernels(manifests, request, [&](KernelResult& result) {
      result.info.name += std::exchange(name_suffix, " (new)");
      reports_.print_result(result);
    });
    const KernelResult& old_result = run.kernels[0];
    KernelResult& new_result = run.kernels[1];
    properties::CheckResult accuracy = workflows::compare_accuracy(old_result, new_result, max_error_growth);
    print_text(fmt::format("\n{}{}\n", workflows::format_error_table(old_result, new_result),
                           format_comparison_line(accuracy)));

    properties::CheckResult speed =
        workflows::compare_speed({manifests[0], old_result}, {manifests[1], new_result}, speed_request);
    print_text(format_comparison_line(speed) + "\n");
    new_result.comparison_lines = {format_comparison_line(accuracy), format_comparison_line(speed)};
    new_result.add_check_result(std::move(accuracy));
    new_result.add_check_result(std::move(speed));
    return reports_.write_reports(run);
  }

 private:
  workflows::SpeedComparisonRequest make_speed_request(const workflows::CheckRequest& check_request) const {
    workflows::SpeedComparisonRequest request{.worker = check_request.device.worker,
                                              .workload = workload_.make_config(check_request.suite.seed),
                                              .max_slowdown = max_slowdown_.transform(parse_slowdown)};
    if (body_count_) validate_body_count(*body_count_);
    request.workload.body_count = body_count_.value_or(0);
    return request;
  }

  std::string old_kernel_name_;
  std::string new_kernel_name_;
  std::optional<std::string> max_slowdown_;
  std::optional<double> max_error_growth_;
  std::optional<std::uint64_t> body_count_;
  WorkloadArguments workload_;
  SuiteArguments suite_;
  ReportArguments reports_;
};

const bool registered = register_command(
    {"compare",
     "Check two kernels, and compare their errors and their speed",
     {"plumbline compare cpu-reference cpu-simd-f64",
      "plumbline compare main/kernel.toml branch/kernel.toml --max-slowdown 5% --markdown summary.md"},
     std::make_unique<CompareCommand>()});

}  // namespace
}  // namespace plumbline::cli
