#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/arguments/output.hpp"
#include "workflows/benchmark/workload.hpp"
#include "workflows/check/check.hpp"

// Groups of options that several commands share. append_arguments() stores pointers to the group's members,
// so the group must outlive the list.
namespace plumbline::cli {

/// --device and --require.
class DeviceArguments {
 public:
  void append_arguments(std::vector<Argument>& arguments);

  /// Also applies PLUMBLINE_REQUIRE, and selects the GPU that CTest has allocated. Throws InputError.
  workflows::DeviceRequest make_request() const;

 private:
  std::string device_;
  std::string required_device_;
};

/// --seed, --thorough, --keep-going, --require-verdict, --golden, --failures and the device options.
class SuiteArguments {
 public:
  void append_arguments(std::vector<Argument>& arguments);
  workflows::CheckRequest make_request() const;

 private:
  DeviceArguments device_;
  properties::SuiteConfig config_;
  bool require_verdict_ = false;
  std::string seed_;
  std::vector<std::string> golden_directories_;
  std::string replay_directory_ = workflows::CheckRequest().replay_directory;
};

/// --verbose, --json, --junit, --markdown and --html.
class ReportArguments {
 public:
  void append_arguments(std::vector<Argument>& arguments);
  bool is_html_requested() const { return !html_path_.empty(); }

  /// Throws InputError if a report cannot be written or would replace an input.
  void validate_paths(const std::vector<backends::Manifest>& manifests,
                      const std::vector<std::string>& input_paths = {}) const;

  void print_result(const reports::KernelResult& result) const;

  /// Writes the requested files, continuing after an error. Returns the exit status of the run.
  ExitStatus write_reports(const reports::RunResult& run) const;

 private:
  bool verbose_ = false;
  std::string json_path_;
  std::string junit_path_;
  std::string markdown_path_;
  std::string html_path_;
};

/// --distribution, --eps and --potential.
class WorkloadArguments {
 public:
  void append_arguments(std::vector<Argument>& arguments);

  /// The body count of the result is 0. Throws InputError.
  workflows::WorkloadConfig make_config(std::uint64_t seed) const;

 private:
  workflows::WorkloadConfig config_;
  std::string distribution_{get_enum_name(config_.distribution)};
};

/// Throws InputError unless the value of --n is in range.
void validate_body_count(std::uint64_t body_count);

/// The value of --max-error-growth, or its default. Throws InputError.
double parse_max_error_growth(std::optional<double> value);

/// Parses the value of --seed. An empty text gives the default seed. Throws InputError.
std::uint64_t parse_seed(const std::string& text);

}  // namespace plumbline::cli
