#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/parser/command.hpp"
#include "snapshots/snapshot.hpp"

namespace plumbline::cli {

enum class ValueOrigin {
  flag,
  file,
  file_median,  ///< The median of the file's per-body softening lengths.
  default_value,
};

/// For example, "from the file". `flag` is the option that can set the value.
std::string format_origin(ValueOrigin origin, std::string_view flag);

/// G or eps.
struct LawConstant {
  const char* name;  ///< Its flag is "--" followed by the name.
  Decimal number;
  ValueOrigin origin = ValueOrigin::default_value;

  /// For example, "eps = 0.05 (from --eps)".
  std::string format_with_origin() const;
};

struct LawConstants {
  LawConstant g;
  LawConstant eps;

  /// eps2 is eps * eps, rounded to double.
  ForceLaw make_force_law() const {
    return {.g = g.number.value, .eps2 = eps.number.value * eps.number.value};
  }

  /// For example, "G = 1 (by default), eps = 0.05 (from --eps)".
  std::string format_constants() const;
};

/// The options of every command that reads a snapshot.
class SnapshotArguments {
 public:
  /// Appends --G, --eps, --columns and --isolated. This object must outlive `argument_list`.
  void append_arguments(std::vector<Argument>& argument_list);

  SnapshotOptions get_snapshot_options() const;

  /// A flag takes precedence over the file, and the defaults are G = 1 and eps = 0. If the file has per-body
  /// lengths, eps is their median. Throws InputError unless G > 0 and eps >= 0.
  LawConstants resolve_constants(const Snapshot& snapshot) const;

  bool has_eps() const { return eps_.has_value(); }

 private:
  std::optional<std::string> g_;
  std::optional<std::string> eps_;
  std::string columns_;
  bool is_isolated_ = false;
};

/// Throws InputError, with the flag's name, unless `text` is a finite number.
Decimal parse_flag_number(std::string_view flag, const std::string& text);

/// Splits "a,b,c". A trailing comma is ignored.
std::vector<std::string> split_comma_list(const std::string& list);

}  // namespace plumbline::cli
