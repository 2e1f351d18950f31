#pragma once

#include <cstddef>
#include <span>

#include "model/precision.hpp"
#include "model/softening_law.hpp"
#include "oracle/equations/pair_law.hpp"

namespace plumbline::oracle {

/// Gravity with the softening options of simulation codes.
struct SoftenedLaw {
  double g = 1;
  SofteningLaw softening = SofteningLaw::plummer;
  double eps = 0;
  /// The softening length of body i is eps * eps_factors[i], or `eps` for all bodies if the span is empty.
  std::span<const double> eps_factors;
  PairRule pair_rule = PairRule::max;
  /// The precision to which positions and masses are rounded before the field is computed.
  Precision input_precision = Precision::f64;

  double get_body_eps(std::size_t index) const {
    return eps_factors.empty() ? eps : eps * eps_factors[index];
  }
};

}  // namespace plumbline::oracle
