/* A direct sum in single precision. WEIGHT selects the formulation of m / r^3, and with it the range of r. */
#include <math.h>
#include <plumbline/kernel.h>

#ifndef WEIGHT
#define WEIGHT (m / r2 / sqrtf(r2))
#endif

int plumbline_forces(const plumbline_problem* problem, plumbline_field* field) {
  const double* x = problem->position;
  for (uint64_t i = 0; i < problem->n; ++i) {
    float sum[3] = {0, 0, 0};
    for (uint64_t j = 0; j < problem->n; ++j) {
      if (j == i) continue;
      float d[3];
      for (int axis = 0; axis < 3; ++axis) d[axis] = (float)x[3 * j + axis] - (float)x[3 * i + axis];
      const float r2 = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + (float)problem->eps2;
      const float m = (float)problem->mass[j];
      for (int axis = 0; axis < 3; ++axis) sum[axis] += WEIGHT * d[axis];
    }
    for (int axis = 0; axis < 3; ++axis) field->acceleration[3 * i + axis] = (float)problem->G * sum[axis];
  }
  return 0;
}
