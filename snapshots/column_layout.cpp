#include "snapshots/column_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace plumbline::snapshots {
namespace {

using enum Quantity;
using QuantitiesByName = std::map<std::string, Quantity>;

/// Maps each recognized column name, in lower case and without punctuation, to its Quantity.
QuantitiesByName make_quantity_table() {
  QuantitiesByName quantities{{"m", mass},
                              {"mass", mass},
                              {"masses", mass},
                              {"potential", potential},
                              {"pot", potential},
                              {"phi", potential},
                              {"eps", softening},
                              {"soft", softening},
                              {"softening", softening},
                              {"type", type},
                              {"t", time},
                              {"time", time}};
  const QuantitiesByName vector_stems{{"", x},          {"r", x},
                                      {"pos", x},       {"position", x},
                                      {"positions", x}, {"coordinates", x},
                                      {"v", vx},        {"vel", vx},
                                      {"velocity", vx}, {"velocities", vx},
                                      {"a", ax},        {"acc", ax},
                                      {"accel", ax},    {"acceleration", ax}};
  for (const auto& [stem, x_component] : vector_stems) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const char axis_name = "xyz"[axis];
      quantities[stem + axis_name] = quantities[axis_name + stem] = get_component(x_component, axis);
    }
  }
  return quantities;
}

std::string format_column_names(std::span<const std::string> column_names) {
  std::vector<std::string> quoted_names;
  for (const std::string& name : column_names) quoted_names.push_back(fmt::format("'{:.20}'", name));
  return join_strings(quoted_names, ", ");
}

void require_complete_layout(const ColumnLayout& layout, std::span<const std::string> column_names,
                             const ReadRequest& request) {
  const auto has_column = [&](Quantity quantity) { return std::ranges::contains(layout, quantity); };
  const auto require_column = [&](Quantity quantity) {
    if (has_column(quantity)) return;
    throw InputError(fmt::format("column {} is missing; the columns are {:.400}", quantity,
                                 format_column_names(column_names)));
  };
  if (!request.results_only) require_column(mass);
  for (const Quantity x_component : {x, vx, ax}) {
    const std::array components{x_component, get_component(x_component, 1), get_component(x_component, 2)};
    const bool is_required = x_component == (request.results_only ? ax : x);
    if (is_required || std::ranges::any_of(components, has_column)) {
      std::ranges::for_each(components, require_column);
    }
  }
}

}  // namespace

Quantity parse_column_name(std::string_view name) {
  static const QuantitiesByName quantities = make_quantity_table();
  if (name == "T") return ignored;  // An upper-case T is a temperature, not the time.
  std::string key = to_lower_case(name.substr(0, name.find_first_of("[(")));
  std::erase_if(key, [](char character) { return std::string_view(" \t_-.#%\"'").contains(character); });
  const auto match = quantities.find(key);
  return match == quantities.end() ? ignored : match->second;
}

ColumnLayout make_named_layout(std::span<const std::string> column_names, const ReadRequest& request) {
  ColumnLayout layout;
  for (const std::string& name : column_names) {
    const Quantity quantity = parse_column_name(name);
    if (request.is_requested(quantity) && std::ranges::contains(layout, quantity)) {
      throw InputError(fmt::format("column '{:.20}' is a duplicate: two columns contain {}", name, quantity));
    }
    layout.push_back(request.is_requested(quantity) ? quantity : ignored);
  }
  require_complete_layout(layout, column_names, request);
  return layout;
}

ColumnLayout make_unnamed_layout(std::size_t column_count, const ReadRequest& request) {
  const std::string_view flag = request.results_only ? "--result-columns" : "--columns";
  if (const std::vector<std::string>& names = request.options.columns; !names.empty()) {
    if (names.size() == column_count) return make_named_layout(names, request);
    throw InputError(
        fmt::format("the file has {} columns, but {} names {}", column_count, flag, names.size()));
  }
  if (request.results_only && column_count == 3) return {ax, ay, az};
  const std::string_view example = request.results_only ? "ax,ay,az,potential"
                                   : column_count < 7   ? "m,x,y,z"
                                                        : "m,x,y,z,vx,vy,vz";
  throw InputError(
      fmt::format("the {0} columns have no header, and their order differs between programs; name them with "
                  "{1}, as in {1} {2} (_ skips a column)",
                  column_count, flag, example));
}

}  // namespace plumbline::snapshots
