#pragma once

#include <cstddef>

#include "oracle/numbers/double_double.hpp"
#include "plumbline/core/bodies.hpp"

namespace plumbline {

/// A naive loop in QD's dd_real. Unlike the oracle, it omits G and the potential.
Vector3<oracle::DoubleDouble> compute_qd_acceleration(const Bodies& bodies, const ForceLaw& law,
                                                      std::size_t target);

}  // namespace plumbline
