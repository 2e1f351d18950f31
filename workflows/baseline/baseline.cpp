#include "workflows/baseline/baseline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "reports/text_report.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "workflows/baseline/contract_change.hpp"

namespace plumbline::workflows {
namespace {

namespace fs = std::filesystem;
using properties::CheckResult;
using properties::Verdict;
using reports::KernelResult;

/// This check is not recorded: it runs only with --snapshot, and its errors depend on that file.
constexpr std::string_view snapshot_check = "snapshot";

struct Differences {
  std::vector<std::string> regressions;
  std::vector<std::string> other_changes;
  double max_growth = 0;
};

void compare_checks(const BaselineEntry& old_entry, const KernelResult& result, Differences& differences) {
  const std::vector<CheckResult>& check_results = result.suite_result.check_results;
  for (const std::string& check : old_entry.checks) {
    const auto current_result = std::ranges::find(check_results, check, &CheckResult::check);
    if (current_result == check_results.end()) {
      differences.regressions.push_back(fmt::format("the check {} used to pass and no longer runs", check));
    } else if (current_result->verdict == Verdict::skip) {
      differences.regressions.push_back(fmt::format("the check {} used to pass and is now skipped: {}", check,
                                                    get_first_line(current_result->detail)));
    } else if (current_result->verdict == Verdict::uninformative) {
      // Not a regression: some probes cannot fail on a tree that has become more accurate.
      differences.other_changes.push_back(fmt::format("the check {} is now uninformative", check));
    }
  }
  for (const std::string& check : make_baseline_entry(result).checks) {
    if (!std::ranges::contains(old_entry.checks, check)) {
      differences.other_changes.push_back(fmt::format("the check {} is new", check));
    }
  }
}

void compare_errors(const BaselineEntry& old_entry, const BaselineEntry& new_entry, double max_growth,
                    Differences& differences) {
  for (const auto& [key, error] : new_entry.errors) {
    const auto recorded = old_entry.errors.find(key);
    if (recorded == old_entry.errors.end()) continue;
    const double growth = error == recorded->second ? 1 : error / recorded->second;
    differences.max_growth = std::max(differences.max_growth, growth);
    const std::string change = fmt::format("{} from {:.3g} to {:.3g}", key, recorded->second, error);
    if (growth >= max_growth) {
      differences.regressions.push_back(
          fmt::format("accuracy has worsened {:.1f} times: {}", growth, change));
    } else if (growth <= 1 / max_growth) {
      differences.other_changes.push_back("accuracy has improved: " + change);
    }
  }
}

/// A recorded error that is no longer measured is a regression, unless compare_checks reports its check.
void find_unused_errors(const BaselineEntry& old_entry, const BaselineEntry& new_entry,
                        Differences& differences) {
  for (const auto& [key, error] : old_entry.errors) {
    const std::string check = key.substr(0, key.find('/'));
    const bool has_stopped_passing =
        std::ranges::count(old_entry.checks, check) > std::ranges::count(new_entry.checks, check);
    if (!has_stopped_passing && !new_entry.errors.contains(key))
      differences.regressions.push_back(key + " is recorded but not measured");
  }
}

/// The count depends on the seed, so only its change from or to 0 matters.
void compare_excluded_cases(const BaselineEntry& old_entry, const BaselineEntry& new_entry,
                            Differences& differences) {
  if (!old_entry.excluded_case_count) return;
  const std::uint64_t old_count = *old_entry.excluded_case_count;
  const std::uint64_t new_count = new_entry.excluded_case_count.value_or(0);
  if ((old_count == 0) == (new_count == 0)) return;
  (new_count == 0 ? differences.other_changes : differences.regressions)
      .push_back(
          fmt::format("the cases beyond the device's capacity went from {} to {}", old_count, new_count));
}

Differences compute_differences(const BaselineEntry& old_entry, const KernelResult& result,
                                double max_growth) {
  Differences differences;
  for (const ContractChange& change : list_contract_changes(old_entry.contract, result.info.contract)) {
    (change.effect == ContractChange::Effect::tightened ? differences.other_changes : differences.regressions)
        .push_back(change.description);
  }
  const BaselineEntry new_entry = make_baseline_entry(result);
  compare_errors(old_entry, new_entry, max_growth, differences);
  find_unused_errors(old_entry, new_entry, differences);
  compare_checks(old_entry, result, differences);
  compare_excluded_cases(old_entry, new_entry, differences);
  return differences;
}

CheckResult make_failure(std::vector<std::string> lines) {
  lines.emplace_back("if that is intended, run again with --update-baseline");
  return {.check = "baseline", .verdict = Verdict::fail, .detail = join_strings(lines, "\n")};
}

/// A skipped kernel fails unless it is recorded only on a GPU. --require gpu covers that case.
void check_skipped_kernel(KernelResult& result, const BaselineFile& baseline) {
  if (baseline.find({result.info.name, DeviceClass::cpu, result.thorough}) != nullptr ||
      baseline.find({result.info.name, DeviceClass::simulated, result.thorough}) != nullptr) {
    result.add_check_result({.check = "baseline",
                             .verdict = Verdict::fail,
                             .detail = "the kernel used to pass and is now skipped: " + result.skip_reason});
  }
}

/// An update ignores smaller changes of an error, which can result from the order of summation alone.
constexpr double min_reported_growth = 1.02;

std::vector<std::string> list_changes_to_record(const BaselineFile& baseline, const KernelResult& result) {
  const BaselineEntry new_entry = make_baseline_entry(result);
  const BaselineEntry* old_entry = baseline.find(new_entry.key);
  if (old_entry == nullptr) return {"new entry for " + new_entry.key.format_configuration()};
  Differences differences = compute_differences(*old_entry, result, min_reported_growth);
  differences.regressions.append_range(differences.other_changes);
  for (const auto& [key, error] : new_entry.errors) {
    if (!old_entry->errors.contains(key))
      differences.regressions.push_back(fmt::format("{} is new at {:.3g}", key, error));
  }
  return differences.regressions;
}

/// Returns descriptions of the changes.
std::vector<std::string> record_result(const fs::path& file, const KernelResult& result) {
  const FileDescriptor lock = lock_directory(fs::weakly_canonical(fs::absolute(file)).parent_path());
  BaselineFile baseline = fs::exists(file) ? BaselineFile::read(file) : BaselineFile();
  std::vector<std::string> changes = list_changes_to_record(baseline, result);
  if (changes.empty()) return changes;
  baseline.record_entry(make_baseline_entry(result));
  write_file(file, baseline.format_text());
  return changes;
}

void update_baseline(KernelResult& result, const fs::path& file) {
  if (!result.has_passed()) {
    result.notes.emplace_back("baseline: not recorded, because the kernel did not pass");
    return;
  }
  try {
    const std::vector<std::string> changes = record_result(file, result);
    if (changes.empty()) result.notes.emplace_back("baseline: unchanged");
    for (const std::string& line : changes) result.notes.push_back("baseline updated: " + line);
  } catch (const std::runtime_error& error) {
    result.error_message = fmt::format("the kernel passed, but was not recorded: {}", error.what());
  }
}

void require_distinct_names(const std::vector<backends::Manifest>& manifests) {
  std::set<std::string> names;
  for (const backends::Manifest& manifest : manifests) {
    if (names.insert(manifest.name).second) continue;
    throw InputError(
        fmt::format("two kernels are named {}; a baseline requires distinct names", manifest.name));
  }
}

}  // namespace

BaselineEntry make_baseline_entry(const KernelResult& result) {
  BaselineEntry entry{{result.info.name, result.info.device_class, result.thorough}, result.info.contract};
  entry.limits = reports::list_pass_limits(result);
  entry.excluded_case_count = result.count_device_limit_cases();
  for (const CheckResult& check_result : result.suite_result.check_results) {
    if (check_result.verdict != Verdict::pass || check_result.check == snapshot_check) continue;
    entry.checks.push_back(check_result.check);
    for (const properties::Measurement& measurement : check_result.measurements) {
      if (measurement.is_error && std::isfinite(measurement.value)) {
        entry.errors[check_result.check + "/" + measurement.name] = measurement.value;
      }
    }
  }
  return entry;
}

void compare_with_baseline(KernelResult& result, const BaselineFile& baseline, double max_error_growth) {
  if (result.has_failed() || !result.error_message.empty()) return;
  if (!result.skip_reason.empty()) return check_skipped_kernel(result, baseline);
  const BaselineKey key = make_baseline_entry(result).key;
  const BaselineEntry* old_entry = baseline.find(key);
  if (old_entry == nullptr)
    return result.add_check_result(
        make_failure({"the baseline has no entry for this kernel on " + key.format_configuration()}));
  const Differences differences = compute_differences(*old_entry, result, max_error_growth);
  for (const std::string& line : differences.other_changes) result.notes.push_back("baseline: " + line);
  if (!differences.regressions.empty()) return result.add_check_result(make_failure(differences.regressions));
  const std::string detail =
      fmt::format("errors are at most {:.2f} times those recorded", differences.max_growth);
  result.notes.push_back("baseline: " + detail);
  result.add_check_result({.check = "baseline", .detail = detail});
}

BaselineGate::BaselineGate(fs::path path, BaselineMode mode, double max_error_growth,
                           const std::vector<backends::Manifest>& manifests)
    : path_(std::move(path)), mode_(mode), max_error_growth_(max_error_growth) {
  require_distinct_names(manifests);
  if (mode == BaselineMode::update) require_writable_path(path_);
  if (fs::exists(path_)) {
    baseline_ = BaselineFile::read(path_);
  } else if (mode == BaselineMode::compare) {
    throw InputError(
        fmt::format("the baseline '{}' does not exist; record it with --update-baseline", path_.string()));
  }
}

void BaselineGate::apply_to_result(KernelResult& result) const {
  if (mode_ == BaselineMode::update) return update_baseline(result, path_);
  compare_with_baseline(result, baseline_, max_error_growth_);
}

}  // namespace plumbline::workflows
