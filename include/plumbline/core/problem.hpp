#pragma once

#include <string>
#include <vector>

#include "plumbline/core/bodies.hpp"

namespace plumbline {

/// The input of one kernel call. Every number is exactly representable in the kernel's working precision.
struct Problem {
  Bodies bodies;
  ForceLaw law;
  double theta = 0;  ///< The opening angle of a tree; 0 opens every cell.
  bool potential_requested = false;

  friend bool operator==(const Problem&, const Problem&) = default;
};

struct Counter {
  std::string name;
  double value = 0;
};

/// The duration of one call, measured in the worker process so that it excludes interprocess communication.
struct Timing {
  double seconds = 0;             ///< Wall-clock time, including transfers to and from the device.
  double device_seconds = 0;      ///< The time on the device, excluding transfers; 0 if unknown.
  std::vector<Counter> counters;  ///< Event counts that an emulator reports instead of a time.
};

/// The output of one force evaluation, in the kernel's own conventions. An element that the kernel did not
/// write is NaN.
struct Field {
  std::vector<Vec3> acceleration;
  std::vector<double> potential;  ///< Empty unless Problem::potential_requested.
  Timing timing;
};

}  // namespace plumbline
