#pragma once

#include <vector>

#include "oracle/numbers/double_double.hpp"
#include "plumbline/core/bodies.hpp"

// The oracle's inputs and outputs in one of its number types, DoubleDouble or Multiprecision.
namespace plumbline::oracle {

template <class Number>
struct System {
  std::vector<BasicBody<Number>> bodies;
  BasicForceLaw<Number> law;
};

/// The field at one body.
template <class Number>
struct BasicForce {
  Vector3<Number> acceleration;
  Number potential{};
  Vec3 magnitude;  ///< The sum of the magnitudes of each acceleration component's terms, to a few digits.
};
using Force = BasicForce<DoubleDouble>;

template <class To, class From>
Vector3<To> convert_vector(const Vector3<From>& vector) {
  return {To(vector.x), To(vector.y), To(vector.z)};
}

template <class To, class From>
std::vector<BasicBody<To>> convert_bodies(const std::vector<BasicBody<From>>& bodies) {
  std::vector<BasicBody<To>> result;
  result.reserve(bodies.size());
  // The structured bindings here and below stop compiling when a member is added.
  for (const auto& [position, velocity, mass] : bodies) {
    result.push_back({convert_vector<To>(position), convert_vector<To>(velocity), To(mass)});
  }
  return result;
}

template <class To, class From>
BasicForceLaw<To> convert_law(const BasicForceLaw<From>& law) {
  const auto& [g, eps2] = law;
  return {To(g), To(eps2)};
}

/// Converts `bodies` and `law` from double to `Number`, without rounding.
template <class Number>
System<Number> make_system(const Bodies& bodies, const ForceLaw& law) {
  return {convert_bodies<Number>(bodies), convert_law<Number>(law)};
}

}  // namespace plumbline::oracle
