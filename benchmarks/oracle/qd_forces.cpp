#include "qd_forces.hpp"

#include <cmath>

// Debian's QD uses Dekker's splitting for each product unless QD_FMS names a fused multiply-subtract.
#define QD_FMS(a, b, c) std::fma(a, b, -(c))
#include <qd/dd_real.h>

namespace plumbline {

Vector3<oracle::DoubleDouble> compute_qd_acceleration(const Bodies& bodies, const ForceLaw& law,
                                                      std::size_t target) {
  const Vec3& target_position = bodies[target].position;
  dd_real x = 0.0, y = 0.0, z = 0.0;
  for (std::size_t source = 0; source < bodies.size(); ++source) {
    if (source == target) continue;
    const Vec3& source_position = bodies[source].position;
    const dd_real dx = dd_real::sub(source_position.x, target_position.x);
    const dd_real dy = dd_real::sub(source_position.y, target_position.y);
    const dd_real dz = dd_real::sub(source_position.z, target_position.z);
    const dd_real square = sqr(dx) + sqr(dy) + sqr(dz) + law.eps2;
    const dd_real weight = bodies[source].mass / (square * sqrt(square));
    x += weight * dx;
    y += weight * dy;
    z += weight * dz;
  }
  return {{x.x[0], x.x[1]}, {y.x[0], y.x[1]}, {z.x[0], z.x[1]}};
}

}  // namespace plumbline
