#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "reports/provenance.hpp"
#include "reports/report_formats.hpp"
#include "reports/text_report.hpp"
#include "support/version.hpp"

namespace plumbline::reports {
namespace {

using Json = nlohmann::ordered_json;

constexpr int schema_version = 1;

/// JSON has no infinity, and null would make `ratio <= 1` true in some languages.
double clamp_to_finite(double ratio) {
  return std::isfinite(ratio) ? ratio : std::numeric_limits<double>::max();
}

void add_failure(Json& check, const properties::Failure& failure) {
  check["n"] = failure.failing_case.problem.bodies.size();
  if (const auto& mismatch = failure.mismatch) {
    Json& mismatch_json = check["mismatch"];
    mismatch_json["quantity"] = mismatch->quantity;
    if (mismatch->body) mismatch_json["body"] = *mismatch->body;
    mismatch_json["expected"] = mismatch->expected;
    mismatch_json["actual"] = mismatch->actual;
    mismatch_json["bound"] = mismatch->bound;
  }
  if (const auto& diagnosis = failure.diagnosis) {
    Json& diagnosis_json = check["diagnosis"];
    diagnosis_json["fault"] = get_enum_name(diagnosis->fault);
    diagnosis_json["sentence"] = diagnosis->message;
    diagnosis_json["evidence"] = diagnosis->details;
    diagnosis_json["manifest_lines"] = diagnosis->manifest_lines;
  }
}

Json make_check_json(const properties::CheckResult& check_result) {
  Json check;
  check["name"] = check_result.check;
  check["verdict"] = get_enum_name(check_result.verdict);
  check["ratio"] = clamp_to_finite(check_result.max_error_ratio);
  check["detail"] = check_result.detail;
  check["largest_n"] = check_result.largest_body_count;
  check["statistical"] = check_result.is_statistical;
  check["measurements"] = Json::object();
  for (const auto& measurement : check_result.measurements)
    check["measurements"][measurement.name] = measurement.value;
  if (check_result.failure) add_failure(check, *check_result.failure);
  return check;
}

Json make_kernel_json(const KernelResult& result) {
  Json kernel;
  kernel["name"] = result.info.name;
  kernel["kind"] = result.info.kind;
  for (const auto& [key, value] : list_provenance(result)) kernel[key] = value;
  kernel["simulated"] = result.is_simulated();
  kernel["verdict"] = get_enum_name(result.get_status());
  kernel["limits"] = list_pass_limits(result);
  kernel["cause"] = format_cause(result);
  kernel["evidence"] = format_failure_details(result);
  kernel["replay"] = result.replay_command;
  kernel["caveats"] = list_limitations(result);
  kernel["comparison"] = result.comparison_lines;
  kernel["ratio"] = clamp_to_finite(result.get_max_error_ratio());
  kernel["largest_n"] = result.get_max_body_count();
  kernel["seconds"] = result.seconds;
  kernel["checks"] = Json::array();
  for (const auto& check_result : result.suite_result.check_results)
    kernel["checks"].push_back(make_check_json(check_result));
  return kernel;
}

}  // namespace

std::string format_json_report(const RunResult& run) {
  Json report;
  report["schema_version"] = schema_version;
  report["plumbline_version"] = get_version();
  report["compiler"] = get_compiler_version();
  report["started"] = run.start_time + "Z";
  report["seed"] = run.seed;
  report["thorough"] = run.thorough;
  report["snapshot"] = run.snapshot_description;
  report["kernels"] = Json::array();
  for (const KernelResult& result : run.kernels) report["kernels"].push_back(make_kernel_json(result));
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace plumbline::reports
