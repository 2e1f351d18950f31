#include "oracle/domain.hpp"
#include "oracle/equations/pair_law-inl.hpp"
#include "oracle/softened/field.hpp"
#include "support/parallel.hpp"

namespace plumbline::oracle {
namespace {

bool is_uniform_plummer_law(const SoftenedLaw& law) {
  return law.eps == 0 || (law.softening == SofteningLaw::plummer && law.eps_factors.empty());
}

DoubleDouble compute_body_eps2(const SoftenedLaw& law, std::size_t index) {
  return compute_exact_product(law.get_body_eps(index), law.get_body_eps(index));
}

template <SofteningLaw softening>
Force compute_target_force(const Bodies& bodies, const SoftenedLaw& law, std::size_t target) {
  using Law = HWY_NAMESPACE::PairLaw<softening, DoubleDouble>;
  const DoubleDouble target_eps2 = compute_body_eps2(law, target);
  Force force;
  for (std::size_t source = 0; source < bodies.size(); ++source) {
    if (source == target || bodies[source].mass == 0) continue;
    const DoubleDouble eps2 =
        HWY_NAMESPACE::combine_eps2(law.pair_rule, target_eps2, compute_body_eps2(law, source));
    if (eps2 == 0 && bodies[source].position == bodies[target].position)
      throw_coincident_bodies_error(target, source);
    std::array<DoubleDouble, 3> offset;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      offset[axis] = compute_exact_sum(bodies[source].position[axis], -bodies[target].position[axis]);
    }
    const DoubleDouble gm = compute_exact_product(law.g, bodies[source].mass);
    const auto [x, y, z, negated_potential] = HWY_NAMESPACE::compute_pair_terms(
        Law::compute_factors(gm, Law::compute_distance(offset, eps2)), offset);
    force.acceleration += {x, y, z};
    force.potential -= negated_potential;
  }
  return force;
}

}  // namespace

std::vector<Force> compute_double_double_field(const Bodies& bodies, const SoftenedLaw& law,
                                               std::span<const std::size_t> targets) {
  const Bodies rounded_bodies = round_to_precision(bodies, law.input_precision);
  if (is_uniform_plummer_law(law)) {
    return compute_forces_with_precise_law(rounded_bodies, {law.g, compute_exact_product(law.eps, law.eps)},
                                           targets);
  }
  const auto compute_force = visit_softening_law(
      law.softening, [](auto softening) { return &compute_target_force<softening.value>; });
  std::vector<Force> field(targets.size());
  parallel_for(targets.size(),
               [&](std::size_t k) { field[k] = compute_force(rounded_bodies, law, targets[k]); });
  return field;
}

bool is_double_double_field_within_budget(std::size_t body_count, const SoftenedLaw& law,
                                          std::size_t target_count) {
  const std::size_t max_pair_count = is_uniform_plummer_law(law) ? 1U << 30U : 1U << 24U;
  return body_count <= (1U << 20U) && body_count * target_count <= max_pair_count;
}

}  // namespace plumbline::oracle
