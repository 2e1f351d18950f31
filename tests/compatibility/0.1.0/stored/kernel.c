/* A direct sum that omits the last source if OMIT_LAST_SOURCE is defined. */
#ifdef OMIT_LAST_SOURCE
#define SOURCE_COUNT (problem->n > 4 ? problem->n - 1 : problem->n)
#else
#define SOURCE_COUNT (problem->n)
#endif
#include <math.h>
#include <plumbline/kernel.h>

int plumbline_forces(const plumbline_problem* problem, plumbline_field* field) {
  const double* x = problem->position;
  for (uint64_t i = 0; i < problem->n; ++i) {
    double ax = 0, ay = 0, az = 0, potential = 0;
    for (uint64_t j = 0; j < SOURCE_COUNT; ++j) {
      if (j == i) continue;
      const double dx = x[3 * j] - x[3 * i];
      const double dy = x[3 * j + 1] - x[3 * i + 1];
      const double dz = x[3 * j + 2] - x[3 * i + 2];
      const double inverse_r = 1 / sqrt(dx * dx + dy * dy + dz * dz + problem->eps2);
      const double mass_over_r = problem->mass[j] * inverse_r;
      const double mass_over_r3 = mass_over_r * inverse_r * inverse_r;
      ax += mass_over_r3 * dx;
      ay += mass_over_r3 * dy;
      az += mass_over_r3 * dz;
      potential -= mass_over_r;
    }
    field->acceleration[3 * i] = problem->G * ax;
    field->acceleration[3 * i + 1] = problem->G * ay;
    field->acceleration[3 * i + 2] = problem->G * az;
    if (field->potential) field->potential[i] = problem->G * potential;
  }
  return 0;
}
