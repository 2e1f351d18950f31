#include "properties/diagnosis/law_variants.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace plumbline::properties::diagnostics {
namespace {

double square(double x) { return x * x; }

constexpr std::array law_variants{
    LawVariant{FaultKind::force, "the force m a is returned in place of the acceleration",
               [](auto& pair) { pair.mass *= pair.target_mass; },
               [](Contract& contract) { contract.returns = OutputQuantity::force; }},
    LawVariant{FaultKind::wrong_mass, "the target's mass is used in place of the source's",
               [](auto& pair) { pair.mass = pair.target_mass; }},
    LawVariant{FaultKind::wrong_mass, "the masses are ignored, as if all were 1",
               [](auto& pair) { pair.mass = 1; }, [](Contract& contract) { contract.fixed_mass = 1; }},
    LawVariant{FaultKind::wrong_mass, "the mass of body 0 is used for every source",
               [](auto& pair) { pair.mass = pair.first_mass; }},
    LawVariant{FaultKind::wrong_mass, "the sum of both masses is used",
               [](auto& pair) { pair.mass += pair.target_mass; }},
    LawVariant{FaultKind::wrong_mass, "the mean of both masses is used",
               [](auto& pair) { pair.mass = (pair.mass + pair.target_mass) / 2; }},
    LawVariant{FaultKind::wrong_mass, "the reduced mass of the pair is used",
               [](auto& pair) { pair.mass *= pair.target_mass / (pair.mass + pair.target_mass); }},
    LawVariant{FaultKind::wrong_mass, "the masses are ignored, as if all were 1 / N",
               [](auto& pair) { pair.mass = 1 / pair.body_count; }},
    LawVariant{FaultKind::wrong_mass, "the source's mass is applied twice",
               [](auto& pair) { pair.mass *= pair.mass; }},
    LawVariant{FaultKind::wrong_mass, "the result is divided by the target's mass",
               [](auto& pair) { pair.mass /= pair.target_mass; }},

    LawVariant{FaultKind::gravitational_constant, "G is ignored", [](auto& pair) { pair.g = 1; },
               [](Contract& contract) { contract.fixed_g = 1; }},
    LawVariant{FaultKind::gravitational_constant, "G is applied twice", [](auto& pair) { pair.g *= pair.g; }},
    LawVariant{FaultKind::gravitational_constant, "the result is divided by G, not multiplied",
               [](auto& pair) { pair.g = 1 / pair.g; }},

    LawVariant{FaultKind::softening, "the softening is ignored", [](auto& pair) { pair.s2 = pair.r2; },
               [](Contract& contract) { contract.fixed_eps2 = 0; }},
    LawVariant{FaultKind::softening, "eps is added where eps^2 belongs",
               [](auto& pair) { pair.s2 = pair.r2 + std::sqrt(pair.eps2); }},
    LawVariant{FaultKind::softening, "eps^2 is squared again",
               [](auto& pair) { pair.s2 = pair.r2 + square(pair.eps2); }},
    LawVariant{FaultKind::softening, "eps^2 is added twice", [](auto& pair) { pair.s2 += pair.eps2; }},
    LawVariant{FaultKind::softening, "eps^2 is added once for each axis",
               [](auto& pair) { pair.s2 += 2 * pair.eps2; }},
    LawVariant{FaultKind::softening, "eps is added to the distance, not eps^2 to its square",
               [](auto& pair) { pair.s2 = square(std::sqrt(pair.r2) + std::sqrt(pair.eps2)); }},
    LawVariant{FaultKind::softening, "eps^2 is added to the distance, not to its square",
               [](auto& pair) { pair.s2 = square(std::sqrt(pair.r2) + pair.eps2); }},
    LawVariant{FaultKind::softening, "eps clamps the distance in place of softening it",
               [](auto& pair) { pair.s2 = std::max(pair.r2, pair.eps2); }},
    LawVariant{FaultKind::softening, "only two of the three powers of the distance are softened",
               [](auto& pair) { pair.mass *= std::sqrt(pair.s2 / pair.r2); }},
    LawVariant{FaultKind::softening, "only one of the three powers of the distance is softened",
               [](auto& pair) { pair.mass *= pair.s2 / pair.r2; }},

    LawVariant{FaultKind::power, "the distance is raised to one power too few",
               [](auto& pair) { pair.mass *= std::sqrt(pair.s2); }},
    LawVariant{FaultKind::power, "the distance is raised to two powers too few",
               [](auto& pair) { pair.mass *= pair.s2; }},
    LawVariant{FaultKind::power, "the distance is raised to one power too many",
               [](auto& pair) { pair.mass /= std::sqrt(pair.s2); }},
    LawVariant{FaultKind::power, "the distance is raised to two powers too many",
               [](auto& pair) { pair.mass /= pair.s2; }},
    LawVariant{FaultKind::power, "the square root is never taken", [](auto& pair) { pair.s2 *= pair.s2; }},

    LawVariant{FaultKind::sign, "the absolute values of the coordinate differences are used",
               [](auto& pair) { pair.offset = abs_components(pair.offset); }},
    LawVariant{FaultKind::component, "the distance omits x",
               [](auto& pair) { pair.s2 -= square(pair.offset.x); }},
    LawVariant{FaultKind::component, "the distance omits y",
               [](auto& pair) { pair.s2 -= square(pair.offset.y); }},
    LawVariant{FaultKind::component, "the distance omits z",
               [](auto& pair) { pair.s2 -= square(pair.offset.z); }},
};

Vec3 evaluate_variant_term(const LawVariant& law, const Problem& problem, const Body& target,
                           const Body& source, FieldOutput output) {
  VariantOperands operands{make_pair_operands(target, source, problem.law)};
  operands.r2 = dot(operands.offset, operands.offset);
  operands.eps2 = problem.law.eps2;
  operands.target_mass = target.mass;
  operands.first_mass = problem.bodies[0].mass;
  operands.body_count = problem.bodies.size();
  if (law.modify_operands != nullptr) law.modify_operands(operands);
  return evaluate_pair_term(operands, output);
}

}  // namespace

std::span<const LawVariant> list_law_variants() { return law_variants; }

LawComparison::LawComparison(const LawVariant& law, const Experiment& experiment, FieldOutput output,
                             double self_term_factor) {
  constexpr std::size_t sample_count = 16;
  const Problem& problem = experiment.problem;
  const Bodies& bodies = problem.bodies;
  for (const std::size_t i : sample_targets(bodies.size(), sample_count)) {
    Vec3 sum;
    if (self_term_factor != 0) {
      sum = self_term_factor * evaluate_variant_term(correct_law, problem, bodies[i], bodies[i], output);
    }
    for (std::size_t j = 0; j < bodies.size(); ++j) {
      if (j != i) sum += evaluate_variant_term(law, problem, bodies[i], bodies[j], output);
    }
    samples_.push_back({.actual = get_actual_output(experiment.get_field(), i, output), .predicted = sum});
  }
}

double LawComparison::fit_factor() const {
  double inner_product = 0;
  double squared_norm = 0;
  for (const auto& [actual, predicted] : samples_) {
    inner_product += dot(actual, predicted);
    squared_norm += dot(predicted, predicted);
  }
  return inner_product / squared_norm;
}

bool LawComparison::matches_with_factor(double factor) const {
  // Above the error of an imprecise rsqrt, and far below the difference of two variants on a nominal problem.
  constexpr double relative_tolerance = 1e-3;
  double error = 0;
  double magnitude = 0;
  for (const auto& [actual, predicted] : samples_) {
    error += norm(actual - factor * predicted);
    magnitude += norm(predicted);
  }
  return error < relative_tolerance * std::abs(factor) * magnitude;
}

}  // namespace plumbline::properties::diagnostics
