#include "cli/arguments/snapshot_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace plumbline::cli {
namespace {

LawConstant resolve_g(const std::optional<std::string>& flag_text, const Snapshot& snapshot) {
  if (flag_text) return {"G", parse_flag_number("--G", *flag_text), ValueOrigin::flag};
  if (snapshot.g) return {"G", *snapshot.g, ValueOrigin::file};
  return {"G", {1, "1"}, ValueOrigin::default_value};
}

LawConstant resolve_eps(const std::optional<std::string>& flag_text, const Snapshot& snapshot) {
  if (flag_text) return {"eps", parse_flag_number("--eps", *flag_text), ValueOrigin::flag};
  if (snapshot.eps) return {"eps", *snapshot.eps, ValueOrigin::file};
  if (snapshot.softening.empty()) return {"eps", {0, "0"}, ValueOrigin::default_value};
  std::vector<double> lengths = snapshot.softening;
  const auto median = lengths.begin() + std::ssize(lengths) / 2;
  std::ranges::nth_element(lengths, median);
  return {"eps", {*median, fmt::format("{}", *median)}, ValueOrigin::file_median};
}

}  // namespace

std::string format_origin(ValueOrigin origin, std::string_view flag) {
  switch (origin) {
    case ValueOrigin::flag:
      return fmt::format("from {}", flag);
    case ValueOrigin::file:
      return "from the file";
    case ValueOrigin::file_median:
      return "from the file: the median of its softening lengths";
    case ValueOrigin::default_value:
      return "by default";
  }
  std::unreachable();
}

std::string LawConstant::format_with_origin() const {
  return fmt::format("{} = {} ({})", name, number.text, format_origin(origin, fmt::format("--{}", name)));
}

std::string LawConstants::format_constants() const {
  return g.format_with_origin() + ", " + eps.format_with_origin();
}

void SnapshotArguments::append_arguments(std::vector<Argument>& argument_list) {
  argument_list.push_back({"--G", &g_, "The gravitational constant (default: the file's value, or 1)"});
  argument_list.push_back({"--eps", &eps_, "The softening length (default: the file's value, or 0)"});
  argument_list.push_back(
      {"--columns", &columns_, "Names of the snapshot's columns, such as _,m,x,y,z (_ skips a column)"});
  argument_list.push_back(
      {"--isolated", &is_isolated_, "Treat a periodic or comoving snapshot as an isolated system"});
}

SnapshotOptions SnapshotArguments::get_snapshot_options() const {
  return {.columns = split_comma_list(columns_), .isolated = is_isolated_};
}

LawConstants SnapshotArguments::resolve_constants(const Snapshot& snapshot) const {
  LawConstants resolved{resolve_g(g_, snapshot), resolve_eps(eps_, snapshot)};
  if (resolved.g.number.value <= 0)
    throw InputError(resolved.g.format_with_origin() + "; expected a value > 0");
  if (resolved.eps.number.value < 0)
    throw InputError(resolved.eps.format_with_origin() + "; expected a value >= 0");
  return resolved;
}

Decimal parse_flag_number(std::string_view flag, const std::string& text) {
  const std::optional<Decimal> number = parse_decimal(text);
  if (!number) throw InputError(fmt::format("{} = '{}'; expected a finite number", flag, text));
  return *number;
}

std::vector<std::string> split_comma_list(const std::string& list) {
  std::vector<std::string> items = split_text(list, ',');
  if (list.ends_with(',')) items.pop_back();
  return items;
}

}  // namespace plumbline::cli
