#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/kernel.hpp"
#include "model/softening_law.hpp"
#include "plumbline/core/bodies.hpp"

// Readers of particle files written by other programs. docs/snapshots.md lists the formats and the limits.
namespace plumbline {

/// A decimal number with all of its digits, and the nearest double.
struct Decimal {
  double value = 0;
  std::string text;  ///< All digits of the number, in C notation such as -1.25e-3.
};

/// The bodies in file order, and the file's metadata. Each vector is empty or has one element per body.
struct Snapshot {
  std::string format;  ///< The format's display name, such as "table" or "tipsy (big-endian)".
  Bodies bodies;       ///< All values are finite and masses are >= 0. Velocities default to zero.
  bool has_velocities = false;

  /// The bodies in the notation of Decimal::text. Filled only if SnapshotOptions::exact is set, and only for
  /// text files, because `bodies` represents the values of a binary file exactly.
  std::vector<BasicBody<std::string>> exact_bodies;

  std::optional<Decimal> g;
  std::optional<Decimal> eps;     ///< Set if all bodies have the same softening length.
  std::vector<double> softening;  ///< Per-body softening lengths, if they differ.
  std::optional<SofteningLaw> softening_law;
  std::vector<std::uint8_t> type;  ///< GADGET particle types: 0 gas, 1 dark matter, 4 stars.

  /// The accelerations and potentials in the file, not validated. Filled only if
  /// SnapshotOptions::stored_field is set.
  Field stored_field;
};

struct SnapshotOptions {
  std::vector<std::string> columns;  ///< Column names of a table or array; "_" skips a column.
  bool isolated = false;             ///< Accept a periodic or comoving snapshot as an isolated system.
  bool exact = false;                ///< Keep every digit of the bodies in a text file.
  bool stored_field = false;         ///< Also read the file's accelerations and potentials.
};

/// Detects the format from the content, and reads all parts of a multi-file snapshot. Throws InputError with
/// the path and the cause.
Snapshot read_snapshot(const std::filesystem::path& path, const SnapshotOptions& options = {});

/// Like read_snapshot, but from memory. HDF5 and multi-file snapshots are not supported.
Snapshot parse_snapshot(std::string_view bytes, const SnapshotOptions& options = {});

/// Reads the columns ax, ay, az and optionally potential. NaN and infinity are kept for the validator.
Field read_results(const std::filesystem::path& path, const std::vector<std::string>& column_names = {});

/// Parses a finite number in C or Fortran notation, such as 1.5e-3 or 1.5D-3.
std::optional<Decimal> parse_decimal(std::string_view text);

}  // namespace plumbline
