#include "workflows/replay/problem_table.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/text.hpp"
#include "support/toml/writer.hpp"

namespace plumbline::workflows {
namespace {

/// Scalars and arrays are collected separately, so that the long arrays come last.
struct TableText {
  std::string scalar_lines;
  std::string array_lines;

  void append(std::string_view key, double value) {
    scalar_lines += fmt::format("{} = {}\n", key, format_float_literal(value));
  }

  void append(std::string_view key, bool value) { scalar_lines += fmt::format("{} = {}\n", key, value); }

  void append(std::string_view key, const Bodies& bodies) {
    array_lines += fmt::format("{} = [ # m, x, y, z, vx, vy, vz\n", key);
    for (const auto& [x, v, mass] : bodies) {
      std::vector<std::string> cells;
      for (const double value : {mass, x.x, x.y, x.z, v.x, v.y, v.z})
        cells.push_back(format_float_literal(value));
      array_lines += fmt::format("  [{}],\n", join_strings(cells, ", "));
    }
    array_lines += "]\n";
  }

  /// The members of a nested struct become keys of the same table.
  template <HasMemberList Record>
  void append(std::string_view /*key*/, const Record& record) {
    for_each_member(record, [this](const auto& member, const auto& value) { append(member.key, value); });
  }

  /// A member of any other type needs an overload, not an implicit conversion.
  template <class Value>
  void append(std::string_view key, const Value& value) = delete;
};

double read_non_negative_number(const TomlValue& value, std::string_view name) {
  const double number = read_finite_number(value, name);
  if (number < 0) value.throw_error(fmt::format("{} = {}; expected a value >= 0", name, number));
  return number;
}

Body read_body(const TomlValue& row) {
  const auto cells = row.as<std::vector<TomlValue>>();
  if (cells.size() != 7) {
    row.throw_error(fmt::format("a body has {} numbers; expected 7: m, x, y, z, vx, vy, vz", cells.size()));
  }
  const auto read_vector = [&](std::size_t first_index, std::string_view name) {
    return Vec3{read_finite_number(cells[first_index], name),
                read_finite_number(cells[first_index + 1], name),
                read_finite_number(cells[first_index + 2], name)};
  };
  return {.position = read_vector(1, "position"),
          .velocity = read_vector(4, "velocity"),
          .mass = read_non_negative_number(cells[0], "mass")};
}

void read_member(const TomlTable& table, std::string_view key, double& value) {
  value = read_non_negative_number(table.at(key), key);
}

void read_member(const TomlTable& table, std::string_view key, bool& value) { value = table.get<bool>(key); }

void read_member(const TomlTable& table, std::string_view key, Bodies& bodies) {
  for (const TomlValue& row : table.get<std::vector<TomlValue>>(key)) bodies.push_back(read_body(row));
  if (bodies.empty()) table.throw_error(fmt::format("{} is empty; expected at least one body", key));
}

template <HasMemberList Record>
void read_member(const TomlTable& table, std::string_view /*key*/, Record& record) {
  for_each_member(record, [&](const auto& member, auto& value) { read_member(table, member.key, value); });
}

}  // namespace

std::string format_problem_table(const Problem& problem) {
  TableText text;
  text.append({}, problem);
  return text.scalar_lines + text.array_lines;
}

Problem read_problem_table(const TomlTable& table) {
  Problem problem;
  read_member(table, {}, problem);
  return problem;
}

double read_finite_number(const TomlValue& value, std::string_view name) {
  const auto number = value.as<double>();
  if (!std::isfinite(number))
    value.throw_error(fmt::format("{} = {}; expected a finite value", name, number));
  return number;
}

}  // namespace plumbline::workflows
