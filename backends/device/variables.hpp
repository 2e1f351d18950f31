#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "support/enum_names.hpp"

// The built-in variables of manifest expressions; see docs/manifest.md. To add one, add an enumerator and a
// row of `variable_table`. The order of neither has any meaning.
namespace plumbline::backends::device {

enum class Variable {
  // clang-format off
  body_count, padded_body_count, potential_requested, compute_unit_count, is_gpu,
  g, eps, eps2, theta, dt, damping,
  repeat_index, step_index,
  body_index, mass, x, y, z, vx, vy, vz,
  ax, ay, az, potential,
  // clang-format on
};

/// Determines where a variable may be used, and whether it is an integer.
enum class VariableCategory {
  call_setting,        ///< An integer that is constant during a call.
  physical_parameter,  ///< A real number that is constant during a call.
  launch_counter,      ///< An integer that changes between the launches of a call.
  body_index,          ///< The index of the body whose record is being packed.
  body_state,          ///< A component of a body. It is an input, and also the result of a step.
  force_output,        ///< A result of a force evaluation.
};

struct VariableInfo {
  Variable variable;
  const char* name;  ///< In manifests.
  VariableCategory category;
};

inline constexpr auto variable_table = std::to_array<VariableInfo>({
    {Variable::body_count, "n", VariableCategory::call_setting},
    {Variable::padded_body_count, "padded", VariableCategory::call_setting},
    {Variable::potential_requested, "want_potential", VariableCategory::call_setting},
    {Variable::compute_unit_count, "units", VariableCategory::call_setting},
    {Variable::is_gpu, "gpu", VariableCategory::call_setting},
    {Variable::g, "G", VariableCategory::physical_parameter},
    {Variable::eps, "eps", VariableCategory::physical_parameter},
    {Variable::eps2, "eps2", VariableCategory::physical_parameter},
    {Variable::theta, "theta", VariableCategory::physical_parameter},
    {Variable::dt, "dt", VariableCategory::physical_parameter},
    {Variable::damping, "damping", VariableCategory::physical_parameter},
    {Variable::repeat_index, "k", VariableCategory::launch_counter},
    {Variable::step_index, "step", VariableCategory::launch_counter},
    {Variable::body_index, "i", VariableCategory::body_index},
    {Variable::mass, "m", VariableCategory::body_state},
    {Variable::x, "x", VariableCategory::body_state},
    {Variable::y, "y", VariableCategory::body_state},
    {Variable::z, "z", VariableCategory::body_state},
    {Variable::vx, "vx", VariableCategory::body_state},
    {Variable::vy, "vy", VariableCategory::body_state},
    {Variable::vz, "vz", VariableCategory::body_state},
    {Variable::ax, "ax", VariableCategory::force_output},
    {Variable::ay, "ay", VariableCategory::force_output},
    {Variable::az, "az", VariableCategory::force_output},
    {Variable::potential, "potential", VariableCategory::force_output},
});

/// The components of each vector, by axis.
inline constexpr std::array position_variables{Variable::x, Variable::y, Variable::z};
inline constexpr std::array velocity_variables{Variable::vx, Variable::vy, Variable::vz};
inline constexpr std::array acceleration_variables{Variable::ax, Variable::ay, Variable::az};

/// An array with one element per variable.
template <class Element>
struct VariableMap {
  constexpr Element& operator[](Variable variable) { return elements[std::to_underlying(variable)]; }
  constexpr const Element& operator[](Variable variable) const {
    return elements[std::to_underlying(variable)];
  }

  std::array<Element, variable_table.size()> elements{};
};

using VariableValues = VariableMap<double>;

constexpr auto list_enum_names(Variable) {
  VariableMap<const char*> names;
  for (const VariableInfo& info : variable_table) names[info.variable] = info.name;
  return names.elements;
}

static_assert(!std::ranges::contains(list_enum_names(Variable{}), nullptr),
              "variable_table must have exactly one row per Variable");

constexpr VariableCategory get_category(Variable variable) {
  return std::ranges::find(variable_table, variable, &VariableInfo::variable)->category;
}

/// Whether a buffer can return the variable to the host.
constexpr bool is_body_quantity(Variable variable) {
  const VariableCategory category = get_category(variable);
  return category == VariableCategory::body_state || category == VariableCategory::force_output;
}

constexpr bool is_real_valued(Variable variable) {
  return is_body_quantity(variable) || get_category(variable) == VariableCategory::physical_parameter;
}

}  // namespace plumbline::backends::device
