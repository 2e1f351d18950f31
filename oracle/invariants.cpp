#include "oracle/invariants.hpp"

namespace plumbline::oracle {

Invariants compute_invariants(const Bodies& bodies, const ForceLaw& law) {
  return sum_invariants(convert_bodies<DoubleDouble>(bodies), compute_forces(bodies, law));
}

}  // namespace plumbline::oracle
