/* The plugin interface. A kernel is a shared library that exports plumbline_forces, plumbline_step or both.
 *
 *   a_i   =  G sum_{j != i} m_j (x_j - x_i) / (|x_j - x_i|^2 + eps2)^(3/2)
 *   phi_i = -G sum_{j != i} m_j / (|x_j - x_i|^2 + eps2)^(1/2)
 *
 * These structs never change. New abilities arrive as further optional symbols. */
#ifndef PLUMBLINE_KERNEL_H
#define PLUMBLINE_KERNEL_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  uint64_t n;
  const double* position; /* x, y, z of each body; exact in the declared precision, as are all inputs */
  const double* mass;
  double G, eps2, theta; /* theta is for trees; 0 opens every cell */
} plumbline_problem;

typedef struct {
  double* acceleration; /* x, y, z of each body */
  double* potential;    /* NULL when not wanted */
  double seconds;       /* optional: device time without transfers; 0 if unknown */
} plumbline_field;

/* Returns 0 on success. */
int plumbline_forces(const plumbline_problem*, plumbline_field*);

typedef struct {
  double* position; /* holds a copy of the problem's positions on entry, and the final ones on return */
  double* velocity; /* holds the initial velocities on entry, and the final ones on return */
  double dt;
  uint64_t steps;
  double seconds; /* optional: device time without transfers; 0 if unknown */
} plumbline_state;

/* Optional: advances the bodies by the scheme that the contract names. Returns 0 on success. */
int plumbline_step(const plumbline_problem*, plumbline_state*);

typedef struct {
  const char* device;      /* NULL for the host's CPU */
  const char* driver;      /* NULL if there is none */
  const char* unavailable; /* why the kernel cannot run on this machine; NULL if it can */
  int gpu;                 /* nonzero if the device is a real GPU */
  int simulated;           /* nonzero if the device is a model of another one */
} plumbline_description;

/* Optional: fills in a zeroed description. The strings must outlive the call. */
void plumbline_describe(plumbline_description*);

/* Optional: says why the last call returned nonzero. */
const char* plumbline_last_error(void);

#ifdef __cplusplus
}
#endif

#endif
