#pragma once

#include <vector>

#include "plumbline/core/vector3.hpp"

namespace plumbline {

template <class Number>
struct BasicBody {
  Vector3<Number> position;
  Vector3<Number> velocity;
  Number mass{};

  friend bool operator==(const BasicBody&, const BasicBody&) = default;
};

/// Newtonian gravity with Plummer softening. Kernels receive `eps2`, the square of the softening length, so
/// the law stores `eps2` instead of the length, whose square would have a rounding error.
template <class Number>
struct BasicForceLaw {
  Number g{1};
  Number eps2{0};

  friend bool operator==(const BasicForceLaw&, const BasicForceLaw&) = default;
};

using Body = BasicBody<double>;
using Bodies = std::vector<Body>;
using ForceLaw = BasicForceLaw<double>;

}  // namespace plumbline
