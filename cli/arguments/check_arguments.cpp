#include "cli/arguments/check_arguments.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>
#include <iostream>

#include "golden/index.hpp"
#include "reports/report_formats.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/system_info.hpp"
#include "support/text.hpp"
#include "support/text_decoding.hpp"
#include "workflows/runner/report_paths.hpp"

namespace plumbline::cli {
namespace {

/// CTest's allocation has the form "id:1,slots:1". If a batch system has set CUDA_VISIBLE_DEVICES, the ID is
/// an index into that list.
std::optional<std::string> find_allocated_gpu() {
  const std::string allocation = get_environment_variable("CTEST_RESOURCE_GROUP_0_GPUS", "");
  if (!allocation.starts_with("id:")) return std::nullopt;
  std::string id = split_text(allocation, ',').front().substr(3);
  const char* visible_devices = std::getenv("CUDA_VISIBLE_DEVICES");
  if (visible_devices == nullptr) return id;
  const std::vector<std::string> visible_ids = split_text(visible_devices, ',');
  const std::optional<std::size_t> index = parse_number<std::size_t>(id);
  if (!index || *index >= visible_ids.size()) return std::nullopt;
  const std::string_view visible_id = trim_whitespace(visible_ids[*index]);
  return visible_id.empty() ? std::nullopt : std::optional(std::string(visible_id));
}

bool is_golden_directory(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(golden::get_index_path(path), ignored);
}

}  // namespace

void DeviceArguments::append_arguments(std::vector<Argument>& arguments) {
  arguments.push_back(
      {"--device", &device_, "cpu, gpu, simulated or part of a device's name; by default a GPU"});
  arguments.push_back({.name = "--require",
                       .value = &required_device_,
                       .help = "Fail a kernel that does not run on a GPU",
                       .choices = {"gpu"}});
}

workflows::DeviceRequest DeviceArguments::make_request() const {
  const std::string required_device =
      required_device_.empty() ? get_environment_variable("PLUMBLINE_REQUIRE", "") : required_device_;
  if (!required_device.empty() && required_device != "gpu") {
    throw InputError(
        fmt::format("PLUMBLINE_REQUIRE = '{}'; expected gpu or an empty value", required_device));
  }
  workflows::DeviceRequest request{.worker = {.device = device_}, .require_gpu = !required_device.empty()};
  if (const auto gpu = find_allocated_gpu()) request.worker.environment["CUDA_VISIBLE_DEVICES"] = *gpu;
  return request;
}

void SuiteArguments::append_arguments(std::vector<Argument>& arguments) {
  arguments.push_back(
      {"--thorough", &config_.thorough, "Run more and larger cases, and the slow sanitizers"});
  arguments.push_back(
      {"--seed", &seed_, fmt::format("The seed of the inputs; {} by default", properties::default_seed)});
  arguments.push_back({"--keep-going", &config_.keep_going, "Run the remaining checks after a failure"});
  arguments.push_back({"--require-verdict", &require_verdict_,
                       "Fail a kernel that is skipped or uninformative, unless its device is missing"});
  arguments.push_back({.name = "--golden",
                       .value = &golden_directories_,
                       .help = "Directories of golden files to use in addition to the bundled ones",
                       .is_item = is_golden_directory});
  arguments.push_back({"--failures", &replay_directory_,
                       "The output directory for replay files; " + replay_directory_ + " by default"});
  device_.append_arguments(arguments);
}

workflows::CheckRequest SuiteArguments::make_request() const {
  workflows::CheckRequest request{
      .suite = config_, .device = device_.make_request(), .replay_directory = replay_directory_};
  request.device.require_verdict = require_verdict_;
  request.suite.seed = parse_seed(seed_);
  request.suite.golden_directories.assign(golden_directories_.begin(), golden_directories_.end());
  return request;
}

void ReportArguments::append_arguments(std::vector<Argument>& arguments) {
  arguments.push_back({"--verbose", &verbose_, "Show every check and its measurements"});
  arguments.push_back({"--json", &json_path_, "Write the results to this file as JSON"});
  arguments.push_back({"--junit", &junit_path_, "Write the results to this file as JUnit XML"});
  arguments.push_back({"--markdown", &markdown_path_, "Write a summary for a pull request to this file"});
  arguments.push_back({"--html", &html_path_, "Write one self-contained page with plots to this file"});
}

void ReportArguments::validate_paths(const std::vector<backends::Manifest>& manifests,
                                     const std::vector<std::string>& input_paths) const {
  workflows::validate_report_paths({json_path_, junit_path_, markdown_path_, html_path_}, manifests,
                                   input_paths);
}

void ReportArguments::print_result(const reports::KernelResult& result) const {
  print_kernel_result(result, verbose_ ? reports::Verbosity::all_checks : reports::Verbosity::normal);
}

ExitStatus ReportArguments::write_reports(const reports::RunResult& run) const {
  ExitStatus status = get_exit_status(run);
  const auto write_report = [&](const std::string& path,
                                std::string (*format_report)(const reports::RunResult&)) {
    try {
      if (!path.empty()) write_file(path, format_report(run));
    } catch (const std::runtime_error& error) {
      std::cerr << "plumbline: " << error.what() << '\n';
      status = ExitStatus::error;
    }
  };
  write_report(json_path_, reports::format_json_report);
  write_report(junit_path_, reports::format_junit_report);
  write_report(markdown_path_, reports::format_markdown_report);
  write_report(html_path_, reports::format_html_report);
  return status;
}

void WorkloadArguments::append_arguments(std::vector<Argument>& arguments) {
  const auto distribution_names = list_enum_names(workflows::Distribution{});
  arguments.push_back({.name = "--distribution",
                       .value = &distribution_,
                       .help = "The distribution of the timed bodies; plummer by default",
                       .choices = {distribution_names.begin(), distribution_names.end()}});
  arguments.push_back(
      {"--eps", &config_.eps, fmt::format("The softening length; {} by default", config_.eps)});
  arguments.push_back(
      {"--potential", &config_.potential_requested, "Also time the potential, if the kernel computes it"});
}

workflows::WorkloadConfig WorkloadArguments::make_config(std::uint64_t seed) const {
  if (!std::isfinite(config_.eps) || config_.eps < 0) {
    throw InputError(fmt::format("--eps = {}; expected a finite value >= 0", config_.eps));
  }
  workflows::WorkloadConfig config = config_;
  config.seed = seed;
  config.distribution = *parse_enum<workflows::Distribution>(distribution_);
  return config;
}

void validate_body_count(std::uint64_t body_count) {
  constexpr std::uint64_t max_body_count = std::uint64_t{1} << 28U;
  if (body_count >= 2 && body_count <= max_body_count) return;
  throw InputError(fmt::format("--n = {}; expected a value from 2 to {}", body_count, max_body_count));
}

double parse_max_error_growth(std::optional<double> value) {
  const double growth = value.value_or(workflows::default_max_error_growth);
  if (growth > 1) return growth;
  throw InputError(fmt::format("--max-error-growth = {}; expected a value > 1", growth));
}

std::uint64_t parse_seed(const std::string& text) {
  if (text.empty()) return properties::default_seed;
  if (const auto seed = parse_number<std::uint64_t>(text)) return *seed;
  throw InputError(fmt::format("--seed = '{}'; expected an integer from 0 to 2^64 - 1", text));
}

}  // namespace plumbline::cli
