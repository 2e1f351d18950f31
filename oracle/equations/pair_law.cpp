#include "oracle/equations/pair_law.hpp"

#include "oracle/equations/pair_law-inl.hpp"

namespace plumbline::oracle {
namespace {

using Plummer = HWY_NAMESPACE::PairLaw<SofteningLaw::plummer, double>;

}  // namespace

RadialFactors<double> compute_plummer_factors(double gm, double softened_square) {
  return Plummer::compute_factors(gm, Plummer::make_distance(softened_square));
}

PairField compute_pair_field(const Vec3& offset, double source_mass, const ForceLaw& law) {
  const std::array components{offset.x, offset.y, offset.z};
  const auto factors =
      Plummer::compute_factors(law.g * source_mass, Plummer::compute_distance(components, law.eps2));
  const auto [x, y, z, negated_potential] = HWY_NAMESPACE::compute_pair_terms(factors, components);
  return {{x, y, z}, -negated_potential};
}

}  // namespace plumbline::oracle
