#pragma once

#include <functional>
#include <vector>

#include "oracle/equations/system.hpp"
#include "oracle/forces.hpp"

namespace plumbline::oracle {

/// A system at one time, with the field at all its bodies.
template <class Number>
struct Frame {
  System<Number> system;
  std::vector<BasicForce<Number>> field;

  void update_field() { field = compute_forces(system, make_index_range(0, system.bodies.size())); }
};

/// Called periodically during a long computation. It may be empty.
using ProgressCallback = std::function<void(double)>;

}  // namespace plumbline::oracle
