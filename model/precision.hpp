#pragma once

#include <array>

#include "plumbline/core/bodies.hpp"
#include "plumbline/core/contract.hpp"
#include "support/enum_names.hpp"

namespace plumbline {

constexpr auto list_enum_names(Precision) { return std::array{"f32", "f64"}; }

/// The maximum relative error of one rounding to nearest.
constexpr double get_unit_roundoff(Precision precision) {
  return precision == Precision::f32 ? 0x1p-24 : 0x1p-53;
}

/// The smallest positive normal number.
constexpr double get_min_normal(Precision precision) {
  return precision == Precision::f32 ? 0x1p-126 : 0x1p-1022;
}

double round_to_precision(double value, Precision precision);
Vec3 round_to_precision(const Vec3& vector, Precision precision);
ForceLaw round_to_precision(const ForceLaw& law, Precision precision);
Bodies round_to_precision(Bodies bodies, Precision precision);

}  // namespace plumbline
