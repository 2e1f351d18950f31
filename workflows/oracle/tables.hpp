#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/integrators.hpp"
#include "oracle/forces.hpp"
#include "oracle/frame.hpp"
#include "snapshots/snapshot.hpp"

// The oracle's results for a snapshot, as tables of certified digits. These functions choose the number type,
// and throw InputError for an invalid request.
namespace plumbline::oracle {

/// Returns the field at every body, bit-identical to compute_forces_with_precise_law.
using FieldFunction = std::function<std::vector<Force>(const Bodies&, const BasicForceLaw<DoubleDouble>&,
                                                       const ProgressCallback&)>;

/// compute_forces_with_precise_law, which also reports its progress from 0 to 1.
std::vector<Force> compute_forces_with_progress(const Bodies& bodies, const BasicForceLaw<DoubleDouble>& law,
                                                std::span<const std::size_t> targets,
                                                const ProgressCallback& report_progress);

/// A Decimal denotes its text, or its double if the text is empty. Likewise, the text of the snapshot's
/// bodies takes precedence if it is present.
struct TableRequest {
  Snapshot snapshot;
  Decimal g{1, ""};
  Decimal eps;
  std::optional<std::uint64_t>
      digit_count;                   ///< The precision is raised until this many digits are certified.
  ProgressCallback report_progress;  ///< From 0 to 1, restarting whenever the precision is raised.
  FieldFunction compute_field;       ///< If set, it replaces the local computation in double-double.
};

/// The solution of the equations of motion.
struct ContinuousMotion {
  Decimal end_time;
  std::optional<Decimal> output_interval;
};

/// The iterates of a scheme.
struct DiscreteMotion {
  Scheme scheme = Scheme::leapfrog;
  Decimal dt;
  std::uint64_t step_count = 0;
  std::optional<Decimal> output_interval;  ///< An integer multiple of dt.
};

struct CsvTable {
  std::string header;
  std::vector<std::string> comments;  ///< The first is the title.
  std::vector<std::string> rows;
};

/// The columns are ax, ay, az and potential.
CsvTable compute_force_table(const TableRequest& request);

/// The final state as a snapshot or, with an output interval, each state with its invariants.
CsvTable compute_motion_table(const TableRequest& request, const ContinuousMotion& motion);
CsvTable compute_motion_table(const TableRequest& request, const DiscreteMotion& motion);

/// Writes the header before the comments, because NumPy and spreadsheets expect it on the first line.
void write_table(const std::filesystem::path& path, const CsvTable& table);

}  // namespace plumbline::oracle
