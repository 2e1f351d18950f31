#include "reports/text_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "support/text.hpp"
#include "support/version.hpp"

namespace plumbline::reports {
namespace {

using properties::CheckResult;
using properties::Diagnosis;
using properties::Verdict;

const Diagnosis* find_diagnosis(const CheckResult& check_result) {
  return check_result.failure && check_result.failure->diagnosis ? &*check_result.failure->diagnosis
                                                                 : nullptr;
}

std::string drop_first_line(const std::string& text) {
  const std::size_t line_end = text.find('\n');
  return line_end == std::string::npos ? "" : text.substr(line_end + 1);
}

/// The distinct elements of one list of all checks, in order of appearance.
std::vector<std::string> collect_distinct_lines(const KernelResult& result,
                                                std::vector<std::string> CheckResult::* list) {
  std::vector<std::string> lines;
  for (const CheckResult& check_result : result.suite_result.check_results) {
    for (const std::string& line : check_result.*list) {
      if (!std::ranges::contains(lines, line)) lines.push_back(line);
    }
  }
  return lines;
}

/// Why the kernel did not pass. The first line is the cause.
std::string get_explanation(const KernelResult& result) {
  if (!result.error_message.empty()) return result.error_message;
  if (const CheckResult* failure = result.find_primary_failure()) {
    const Diagnosis* diagnosis = find_diagnosis(*failure);
    return diagnosis != nullptr ? diagnosis->message : failure->detail;
  }
  if (result.has_passed()) return "";
  if (const auto lines = collect_distinct_lines(result, &CheckResult::unchecked_inputs); !lines.empty()) {
    return join_strings(lines, "\n");
  }
  if (result.get_status() == KernelStatus::uninformative) {
    return "no force check could have failed: under this contract, no nonzero acceleration has an error "
           "bound below 1%";
  }
  return result.skip_reason.empty() ? "no check produced a verdict for this kernel" : result.skip_reason;
}

std::string format_failing_case(const CheckResult& check_result) {
  std::string text;
  const Diagnosis* diagnosis = find_diagnosis(check_result);
  if (diagnosis != nullptr && !diagnosis->details.empty()) {
    text += fmt::format("smallest case: {}\n", diagnosis->details);
  }
  const bool has_mismatch = check_result.failure && check_result.failure->mismatch;
  if (has_mismatch) text += format_mismatch(*check_result.failure->mismatch) + "\n";
  if (diagnosis == nullptr) return text;

  const bool is_explained = has_mismatch && diagnosis->fault != Diagnosis().fault;
  text += fmt::format("found by the check {}{}\n", check_result.check,
                      is_explained ? "" : ": " + get_first_line(check_result.detail));
  if (!diagnosis->manifest_lines.empty()) {
    text += "if that is intended, add to [contract]:\n" +
            indent_lines(join_strings(diagnosis->manifest_lines, "\n"), "  ");
  }
  return text;
}

void append_contract_entries(std::vector<std::string>& lines, const char* label, const Contract& contract,
                             KeyRole role) {
  std::vector<std::string> entries;
  for (const ContractEntry& entry : list_contract_entries(contract)) {
    if (entry.role == role) entries.push_back(entry.format_line());
  }
  if (!entries.empty()) lines.push_back(fmt::format("{}: {}", label, join_strings(entries, ", ")));
}

/// Appends the checks that have this verdict, one line per distinct reason.
void append_checks_with_verdict(std::vector<std::string>& lines, const char* label,
                                const KernelResult& result, Verdict verdict) {
  std::map<std::string, std::vector<std::string>> checks_by_reason;
  for (const CheckResult& check_result : result.suite_result.check_results) {
    if (check_result.verdict != verdict) continue;
    checks_by_reason[get_first_line(check_result.detail)].push_back(check_result.check);
  }
  for (const auto& [reason, checks] : checks_by_reason) {
    // After a failure a long list is replaced by its length, so that it does not distract from the failure.
    const bool is_abbreviated = result.has_failed() && checks.size() > 3;
    const std::string names =
        is_abbreviated ? fmt::format("{} checks", checks.size()) : join_strings(checks, ", ");
    lines.push_back(fmt::format("{}: {} ({})", label, names, reason));
  }
}

std::string format_check_table(const KernelResult& result) {
  std::string text;
  for (const CheckResult& check_result : result.suite_result.check_results) {
    text += fmt::format("{:<20} {:<13} {:>8.2g}  {}{}\n", check_result.check, check_result.verdict,
                        check_result.max_error_ratio, check_result.is_statistical ? "(statistical) " : "",
                        get_first_line(check_result.detail));
    for (const properties::Measurement& measurement : check_result.measurements) {
      text += fmt::format("  {} = {:.3g}\n", measurement.name, measurement.value);
    }
  }
  return text;
}

/// The entries that restrict the domain, or allow larger errors than the default contract of the precision.
std::vector<std::string> list_limiting_entries(const Contract& contract) {
  // The reference has each accuracy key at its default, unless the contract's value is at least as strict.
  Contract reference{.precision = contract.precision,
                     .rsqrt_ulps = std::min(contract.rsqrt_ulps, Contract().rsqrt_ulps),
                     .order = contract.order};
  if (contract.arithmetic == contract.precision) reference.arithmetic = contract.arithmetic;
  if (contract.root_precision == get_working_precision(contract))
    reference.root_precision = contract.root_precision;
  std::vector<std::string> lines;
  for (const ContractEntry& entry : list_contract_entries(contract, reference)) {
    if (entry.role == KeyRole::accuracy || entry.role == KeyRole::restriction)
      lines.push_back(entry.format_line());
  }
  return lines;
}

std::string format_pass_statistics(const KernelResult& result) {
  const std::string limits = format_pass_limits(result);
  return fmt::format("worst error {:.2g} of its bound, N up to {}{}, {:.1f} s on {}",
                     result.get_max_error_ratio(), result.get_max_body_count(),
                     limits.empty() ? "" : fmt::format(" ({})", limits), result.seconds, result.info.device);
}

}  // namespace

std::string format_heading(const RunResult& run) {
  return sanitize_text(
      fmt::format("Plumbline {}, seed {}{}{}", get_version(), run.seed, run.thorough ? ", thorough" : "",
                  run.snapshot_description.empty() ? "" : ", snapshot " + run.snapshot_description));
}

std::string format_summary(const RunResult& run) {
  const auto count_status = [&](KernelStatus status) {
    return std::ranges::count(run.kernels, status, &KernelResult::get_status);
  };
  const auto simulated_count = std::ranges::count_if(
      run.kernels, [](const KernelResult& result) { return result.has_passed() && result.is_simulated(); });
  const auto failed_count = count_status(KernelStatus::fail);
  const auto skipped_count = count_status(KernelStatus::skip) + count_status(KernelStatus::uninformative);
  const auto error_count = count_status(KernelStatus::error);

  std::string text = fmt::format("{} passed", count_status(KernelStatus::pass));
  if (simulated_count > 0) text += fmt::format(" ({} simulated)", simulated_count);
  if (failed_count > 0) text += fmt::format(", {} failed", failed_count);
  if (skipped_count > 0) text += fmt::format(", {} skipped", skipped_count);
  if (error_count > 0) text += fmt::format(", {} not checked because of an error", error_count);
  return text;
}

std::string format_verdict(const KernelResult& result) {
  std::string label(get_enum_name(result.get_status()));
  std::ranges::transform(label, label.begin(), [](unsigned char c) { return std::toupper(c); });
  return result.has_passed() && result.is_simulated() ? label + " (simulated)" : label;
}

std::vector<std::string> list_pass_limits(const KernelResult& result) {
  if (!result.has_passed()) return {};
  std::vector<std::string> limits = list_limiting_entries(result.info.contract);
  const std::size_t device_limit_count = result.count_device_limit_cases();
  std::vector<std::string> uninformative_checks;
  for (const CheckResult& check_result : result.suite_result.check_results) {
    if (check_result.verdict == Verdict::uninformative) uninformative_checks.push_back(check_result.check);
  }
  if (device_limit_count > 0) {
    limits.push_back(fmt::format("{} case{} beyond the device's capacity", device_limit_count,
                                 device_limit_count == 1 ? "" : "s"));
  }
  limits.append_range(collect_distinct_lines(result, &CheckResult::limits));
  if (!uninformative_checks.empty())
    limits.push_back(join_strings(uninformative_checks, ", ") + " uninformative");
  std::ranges::transform(limits, limits.begin(), sanitize_text);
  return limits;
}

std::string format_pass_limits(const KernelResult& result) {
  const std::vector<std::string> limits = list_pass_limits(result);
  return limits.empty() ? "" : "limits: " + join_strings(limits, "; ");
}

std::string format_cause(const KernelResult& result) {
  return sanitize_text(get_first_line(get_explanation(result)));
}

std::string format_failure_details(const KernelResult& result) {
  std::string text = indent_lines(drop_first_line(get_explanation(result)), "");
  const CheckResult* primary_failure = result.find_primary_failure();
  if (primary_failure != nullptr) text += format_failing_case(*primary_failure);
  for (const CheckResult& check_result : result.suite_result.check_results) {
    if (check_result.verdict == Verdict::fail && &check_result != primary_failure) {
      text += fmt::format("also fails {}: {}\n", check_result.check, check_result.detail);
    }
  }
  if (!result.kernel_output.empty())
    text += "the kernel printed:\n" + indent_lines(result.kernel_output, "  ");
  if (!result.replay_command.empty()) text += fmt::format("replay: {}\n", result.replay_command);
  return sanitize_text(text);
}

std::vector<std::string> list_limitations(const KernelResult& result) {
  std::vector<std::string> lines;
  append_contract_entries(lines, "narrowed", result.info.contract, KeyRole::restriction);
  append_contract_entries(lines, "conventions", result.info.contract, KeyRole::convention);
  append_checks_with_verdict(lines, "skipped", result, Verdict::skip);
  append_checks_with_verdict(lines, "uninformative", result, Verdict::uninformative);
  // A simulator has no driver, so a back end uses that member to report why it did not use the GPU.
  if (result.is_simulated() && !result.info.driver.empty())
    lines.push_back("simulator: " + result.info.driver);
  lines.append_range(result.notes);
  std::ranges::transform(lines, lines.begin(), sanitize_text);
  return lines;
}

std::string format_kernel_result(const KernelResult& result, Verbosity verbosity) {
  std::string details = format_failure_details(result);
  if (result.has_failed() && !result.info.device.empty()) {
    details += fmt::format("ran {:.1f} s on {}{}\n", result.seconds, result.info.device,
                           result.is_simulated() ? " (simulated)" : "");
  }
  details += indent_lines(join_strings(list_limitations(result), "\n"), "");
  if (verbosity == Verbosity::all_checks) details += format_check_table(result);
  return sanitize_text(
      fmt::format("{}: {}  {}\n{}", result.info.name, format_verdict(result),
                  result.has_passed() ? format_pass_statistics(result) : format_cause(result),
                  indent_lines(details, "  ")));
}

std::string format_mismatch(const properties::Mismatch& mismatch) {
  return fmt::format("{}{}: expected {}, actual {}, bound {:.3g}",
                     mismatch.body ? fmt::format("body {}, ", *mismatch.body) : "", mismatch.quantity,
                     mismatch.expected, mismatch.actual, mismatch.bound);
}

}  // namespace plumbline::reports
