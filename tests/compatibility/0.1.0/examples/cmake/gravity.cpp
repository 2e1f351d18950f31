// Each pair once, by Newton's third law.
#include <plumbline/kernel.h>

#include <algorithm>
#include <cmath>

int plumbline_forces(const plumbline_problem* problem, plumbline_field* field) {
  const double* x = problem->position;
  double* a = field->acceleration;
  std::fill_n(a, 3 * problem->n, 0.0);
  for (uint64_t i = 0; i < problem->n; ++i) {
    for (uint64_t j = 0; j < i; ++j) {
      const double d[] = {x[3 * j] - x[3 * i], x[3 * j + 1] - x[3 * i + 1], x[3 * j + 2] - x[3 * i + 2]};
      const double r2 = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + problem->eps2;
      const double pull = problem->G / (r2 * std::sqrt(r2));
      for (int axis = 0; axis < 3; ++axis) {
        a[3 * i + axis] += problem->mass[j] * pull * d[axis];
        a[3 * j + axis] -= problem->mass[i] * pull * d[axis];
      }
    }
  }
  return 0;
}
