/* A direct sum whose behavior the tests select with macros. */
#include <math.h>
#include <plumbline/kernel.h>
#include <stdlib.h>
#include <time.h>

#ifndef ROOT_ULPS /* An error added to the reciprocal square root, in ulps. */
#define ROOT_ULPS 0
#endif
#ifndef REPEATS /* Repeats the sum to slow the kernel. */
#define REPEATS 1
#endif
#ifndef TILE /* Sources after the last full tile are omitted. */
#define TILE 1
#endif

static uint64_t get_source_index(uint64_t k, uint64_t n) {
#if defined(BACKWARDS)
  return n - 1 - k;
#elif defined(SHUFFLED)
  static uint64_t start;
  if (k == 0) start = (uint64_t)random();
  return (start + k) % n;
#else
  return k % n;
#endif
}

static void compute_acceleration(const plumbline_problem* problem, uint64_t i, double theta,
                                 double* acceleration) {
  const double* x = problem->position;
  const uint64_t n = problem->n < TILE ? problem->n : problem->n / TILE * TILE;
  double sum[3] = {0, 0, 0};
  for (uint64_t k = 0; k < n; ++k) {
    const uint64_t j = get_source_index(k, n);
    if (j == i) continue;
    const double d[3] = {x[3 * j] - x[3 * i], x[3 * j + 1] - x[3 * i + 1], x[3 * j + 2] - x[3 * i + 2]};
    double inverse_r = 1 / sqrt(d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + problem->eps2);
    inverse_r *= 1 + ROOT_ULPS * 0x1p-52 + theta * theta * 1e-3;
    const double weight = problem->mass[j] * inverse_r * inverse_r * inverse_r;
    for (int axis = 0; axis < 3; ++axis) sum[axis] += weight * d[axis];
  }
  for (int axis = 0; axis < 3; ++axis) acceleration[axis] = problem->G * sum[axis];
}

int plumbline_forces(const plumbline_problem* problem, plumbline_field* field) {
#ifdef SHUFFLED
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  srandom((unsigned)now.tv_nsec);
#endif
  for (volatile int repeat = 0; repeat < REPEATS; ++repeat) {
    for (uint64_t i = 0; i < problem->n; ++i)
      compute_acceleration(problem, i, problem->theta, field->acceleration + 3 * i);
  }
  return 0;
}

void plumbline_describe(plumbline_description* description) {
  description->unavailable = getenv("TEST_UNAVAILABLE");
  description->simulated = getenv("TEST_SIMULATED") != NULL;
  description->gpu = getenv("TEST_GPU") != NULL;
  if (description->simulated) description->device = "a simulator";
  if (description->gpu) description->device = getenv("CUDA_VISIBLE_DEVICES");
}
