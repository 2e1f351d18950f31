#pragma once

#include <vector>

#include "oracle/forces.hpp"
#include "plumbline/core/bodies.hpp"

namespace plumbline::oracle {

template <class Number>
struct BasicInvariants {
  Number energy{};
  Vector3<Number> momentum;
  Vector3<Number> angular_momentum;  ///< Measured about the coordinate origin.
  Vector3<Number> center_of_mass;    ///< (0, 0, 0) if the total mass is 0.
};
using Invariants = BasicInvariants<DoubleDouble>;

Invariants compute_invariants(const Bodies& bodies, const ForceLaw& law);

/// Computes the invariants of `bodies`. field[i].potential must be the potential at bodies[i].
template <class Number>
BasicInvariants<Number> sum_invariants(const std::vector<BasicBody<Number>>& bodies,
                                       const std::vector<BasicForce<Number>>& field) {
  BasicInvariants<Number> sums;
  Number total_mass = 0;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const BasicBody<Number>& body = bodies[i];
    sums.energy += body.mass * (dot(body.velocity, body.velocity) + field[i].potential) * 0.5;
    sums.momentum += body.mass * body.velocity;
    sums.angular_momentum += body.mass * cross(body.position, body.velocity);
    sums.center_of_mass += body.mass * body.position;
    total_mass += body.mass;
  }
  if (total_mass > 0) sums.center_of_mass = (1 / total_mass) * sums.center_of_mass;
  return sums;
}

}  // namespace plumbline::oracle
