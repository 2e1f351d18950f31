#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/arguments/snapshot_arguments.hpp"
#include "cli/parser/command.hpp"
#include "workflows/oracle/tables.hpp"

namespace plumbline::cli {

/// Whether a number in the input denotes the nearest double or the exact value of its text.
enum class InputInterpretation { nearest_double, exact_text };

/// The arguments, input and output that `plumbline oracle` shares with `plumbline-mpi`.
class OracleJob {
 public:
  /// SNAPSHOT, --out and the snapshot options. This object must outlive the result.
  std::vector<Argument> list_job_arguments();

  /// Reads the snapshot, calls `compute_table`, writes the table and prints its comments.
  void write_result(InputInterpretation interpretation,
                    const std::function<oracle::CsvTable(oracle::TableRequest&)>& compute_table) const;

 private:
  std::string snapshot_path_;
  std::string output_path_;
  SnapshotArguments snapshot_arguments_;
};

}  // namespace plumbline::cli
