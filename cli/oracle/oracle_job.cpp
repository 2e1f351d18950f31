#include "cli/oracle/oracle_job.hpp"

#include <fmt/core.h>

#include <iostream>

#include "cli/oracle/progress_bar.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace plumbline::cli {
namespace {

namespace fs = std::filesystem;

/// Keeps the text only if it is the source of the value. The text of a binary file's constant is derived from
/// its double.
Decimal interpret_constant(const LawConstant& constant, const Snapshot& snapshot,
                           InputInterpretation interpretation) {
  const bool is_from_text = !snapshot.exact_bodies.empty() || constant.origin == ValueOrigin::flag;
  return {constant.number.value,
          interpretation == InputInterpretation::exact_text && is_from_text ? constant.number.text : ""};
}

}  // namespace

std::vector<Argument> OracleJob::list_job_arguments() {
  std::vector<Argument> argument_list{
      {"SNAPSHOT", &snapshot_path_, "The bodies, in any snapshot format", true},
      {"--out", &output_path_, "The table to write", true}};
  snapshot_arguments_.append_arguments(argument_list);
  return argument_list;
}

void OracleJob::write_result(
    InputInterpretation interpretation,
    const std::function<oracle::CsvTable(oracle::TableRequest&)>& compute_table) const {
  if (std::error_code ignored; fs::equivalent(output_path_, snapshot_path_, ignored)) {
    throw InputError(fmt::format("--out = {}; expected a file other than the input snapshot", output_path_));
  }
  require_writable_path(output_path_);
  SnapshotOptions options = snapshot_arguments_.get_snapshot_options();
  options.exact = interpretation == InputInterpretation::exact_text;
  oracle::TableRequest request{.snapshot = read_snapshot(snapshot_path_, options)};
  const LawConstants constants = snapshot_arguments_.resolve_constants(request.snapshot);
  request.g = interpret_constant(constants.g, request.snapshot, interpretation);
  request.eps = interpret_constant(constants.eps, request.snapshot, interpretation);
  oracle::CsvTable table;
  {
    ProgressBar progress_bar;
    request.report_progress = [&](double fraction) { progress_bar.show_progress(fraction); };
    table = compute_table(request);
  }
  table.comments.insert(table.comments.begin() + 1, constants.format_constants());
  if (request.snapshot.softening_law == SofteningLaw::spline && constants.eps.number.value > 0) {
    table.comments.emplace_back(
        "the softening here is Plummer's, not the spline that the snapshot was made with");
  }
  write_table(output_path_, table);
  // If the table went to standard output or to a device, printing the comments could append them to it.
  if (find_standard_stream(output_path_) == &std::cout || !fs::is_regular_file(output_path_)) return;
  for (const std::string& comment : table.comments) fmt::print("{}\n", comment);
}

}  // namespace plumbline::cli
