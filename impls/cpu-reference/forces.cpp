// A direct transcription of the force law, without optimizations.
#include <plumbline/kernel.h>

#include <cmath>
#include <cstdint>

int plumbline_forces(const plumbline_problem* problem, plumbline_field* field) {
  const double* position = problem->position;
  for (std::uint64_t i = 0; i < problem->n; ++i) {
    double ax = 0, ay = 0, az = 0, potential = 0;
    for (std::uint64_t j = 0; j < problem->n; ++j) {
      if (j == i) continue;
      const double dx = position[3 * j] - position[3 * i];
      const double dy = position[3 * j + 1] - position[3 * i + 1];
      const double dz = position[3 * j + 2] - position[3 * i + 2];
      const double r2 = dx * dx + dy * dy + dz * dz + problem->eps2;
      const double mass_over_r = problem->mass[j] / std::sqrt(r2);
      const double mass_over_r3 = mass_over_r / r2;
      ax += mass_over_r3 * dx;
      ay += mass_over_r3 * dy;
      az += mass_over_r3 * dz;
      potential -= mass_over_r;
    }
    field->acceleration[3 * i] = problem->G * ax;
    field->acceleration[3 * i + 1] = problem->G * ay;
    field->acceleration[3 * i + 2] = problem->G * az;
    if (field->potential != nullptr) field->potential[i] = problem->G * potential;
  }
  return 0;
}
