#pragma once

#include <array>
#include <type_traits>
#include <utility>

#include "model/softening_law.hpp"
#include "plumbline/core/bodies.hpp"

// The interaction of one pair of bodies: types, constants and the entry points in double precision. The
// formulas, for every number type, are in pair_law-inl.hpp.
namespace plumbline::oracle {

/// The softening length of a pair: the larger one, as in GADGET and AREPO, or the root mean square.
enum class PairRule { max, rms };
constexpr auto list_enum_names(PairRule) { return std::array{"max", "rms"}; }

/// A source at offset d from the target adds `force` d to the acceleration and subtracts `potential` from the
/// potential. Both factors include the source's mass.
template <class Number>
struct RadialFactors {
  Number potential;
  Number force;
};

/// The maximum relative error of a term inside the spline's support, in unit roundoffs, for any conventional
/// evaluation order. At r = h the magnitudes of the monomials sum to 118 times the result, and each is
/// rounded at most 8 times; u and h^-3 add fewer than 50.
inline constexpr double spline_term_roundoffs = 1000;

/// Calls visit(std::integral_constant<SofteningLaw, law>), so that a loop can be instantiated per law.
template <class Visitor>
auto visit_softening_law(SofteningLaw law, const Visitor& visit) {
  switch (law) {
    case SofteningLaw::plummer:
      return visit(std::integral_constant<SofteningLaw, SofteningLaw::plummer>{});
    case SofteningLaw::spline:
      return visit(std::integral_constant<SofteningLaw, SofteningLaw::spline>{});
  }
  std::unreachable();
}

/// Plummer's law for `gm` = G m and `softened_square` = r^2 + eps^2.
RadialFactors<double> compute_plummer_factors(double gm, double softened_square);

/// The contribution of one source to the field at one target.
struct PairField {
  Vec3 acceleration;
  double potential = 0;
};

/// `offset` points from the target to the source.
PairField compute_pair_field(const Vec3& offset, double source_mass, const ForceLaw& law);

}  // namespace plumbline::oracle
