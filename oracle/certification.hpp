#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <exception>
#include <string>
#include <vector>

#include "oracle/domain.hpp"
#include "oracle/frame.hpp"
#include "oracle/invariants.hpp"
#include "oracle/numbers/decimal.hpp"
#include "oracle/perturbation.hpp"
#include "support/errors.hpp"

// Formats results with certified digits only; see docs/oracle.md.
namespace plumbline::oracle {

struct CertifiedForce {
  std::array<std::string, 4> values;  ///< ax, ay, az and the potential.
  /// The smallest number of certified digits among `values`. The digits of each value are counted from the
  /// leading digit of the sum of its terms' magnitudes.
  int digit_count = 0;
};

struct CertifiedState {
  std::vector<BasicBody<std::string>> bodies;  ///< Positions and velocities as decimal text; `mass` is empty.
  BasicInvariants<std::string> invariants;
  /// The number of certified digits, counted from the leading digit of the largest coordinate for positions,
  /// and of the largest velocity component for velocities. It is the smaller of the two counts.
  int digit_count = 0;
};

namespace detail {

/// The decimal exponent of the last certified digit, allowing for underflow.
template <class Number>
int compute_last_exponent(double error_log2) {
  return compute_certified_exponent(std::max(error_log2, NumberTraits<Number>::get_underflow_log2()));
}

template <class Number>
double estimate_max_norm_log2(const Vector3<Number>& a) {
  using Traits = NumberTraits<Number>;
  return std::max({Traits::estimate_log2(a.x), Traits::estimate_log2(a.y), Traits::estimate_log2(a.z)});
}

template <class Number>
Vector3<std::string> format_components(const Vector3<Number>& a, int last_exponent, int max_digit_count) {
  return {format_decimal(a.x, last_exponent, max_digit_count),
          format_decimal(a.y, last_exponent, max_digit_count),
          format_decimal(a.z, last_exponent, max_digit_count)};
}

/// Upper bounds on the sums of the magnitudes of the invariants' terms.
struct InvariantMagnitudes {
  double energy = 0, momentum = 0, angular_momentum = 0, center_of_mass = 0;
};

template <class Number>
InvariantMagnitudes compute_invariant_magnitudes(const Frame<Number>& frame) {
  InvariantMagnitudes sums;
  for (std::size_t i = 0; i < frame.field.size(); ++i) {
    const BasicBody<Number>& body = frame.system.bodies[i];
    const double mass = double(body.mass);
    const double radius = compute_max_norm(convert_vector<double>(body.position));
    const double speed = compute_max_norm(convert_vector<double>(body.velocity));
    sums.energy += mass * (2 * speed * speed - double(frame.field[i].potential));
    sums.momentum += mass * speed;
    sums.angular_momentum += 2 * mass * radius * speed;
    if (mass > 0) sums.center_of_mass = std::max(sums.center_of_mass, radius);
  }
  if (!std::isfinite(sums.energy + sums.momentum + sums.angular_momentum)) {
    throw InputError("the energy or a momentum exceeds 1e308; change the units");
  }
  return sums;
}

/// The certified digits that all positions, or all velocities, have in common.
struct CertifiedDigits {
  int last_exponent = 0;
  int digit_count = 0;
};

template <class Number>
CertifiedDigits certify_member(const Frame<Number>& frame, const Frame<Number>& perturbed,
                               Vector3<Number> BasicBody<Number>::* member) {
  double max_value_log2 = estimate_log2(0);
  double max_error_log2 = estimate_log2(0);
  for (std::size_t i = 0; i < frame.field.size(); ++i) {
    const Vector3<Number>& value = frame.system.bodies[i].*member;
    max_value_log2 = std::max(max_value_log2, estimate_max_norm_log2(value));
    max_error_log2 =
        std::max(max_error_log2, estimate_max_norm_log2(perturbed.system.bodies[i].*member - value));
  }
  // With few bodies, all random values of the last perturbation can be small, so the error has a lower limit.
  const int last_exponent =
      compute_last_exponent<Number>(std::max(max_error_log2, max_value_log2 + certification_margin_bits - 1 -
                                                                 NumberTraits<Number>::get_precision_bits()));
  return {last_exponent, std::isinf(max_value_log2)
                             ? -min_decimal_exponent
                             : estimate_leading_exponent(max_value_log2) - last_exponent + 1};
}

}  // namespace detail

/// Formats the certified digits of `force`, using the error bound count_force_roundoffs(body_count).
/// `perturbed` is the force for perturbed inputs, or `force` itself if the inputs are exact.
template <class Number>
CertifiedForce certify_force(const BasicForce<Number>& force, const BasicForce<Number>& perturbed,
                             std::size_t body_count, int max_digit_count) {
  using Traits = NumberTraits<Number>;
  const double bound_log2 = estimate_log2(count_force_roundoffs(body_count)) + max_log2_estimate_error -
                            Traits::get_precision_bits();
  CertifiedForce result{{}, max_digit_count};
  const auto certify_value = [&](const Number& value, const Number& perturbed_value, double magnitude) {
    const int last_exponent = detail::compute_last_exponent<Number>(
        std::max(estimate_log2(magnitude) + bound_log2, Traits::estimate_log2(perturbed_value - value)));
    if (magnitude > 0) {
      result.digit_count = std::min(result.digit_count,
                                    estimate_leading_exponent(estimate_log2(magnitude)) - last_exponent + 1);
    }
    return format_decimal(value, last_exponent, max_digit_count);
  };
  for (std::size_t axis = 0; axis < 3; ++axis) {
    result.values[axis] =
        certify_value(force.acceleration[axis], perturbed.acceleration[axis], force.magnitude[axis]);
  }
  result.values[3] = certify_value(force.potential, perturbed.potential, -double(force.potential));
  return result;
}

/// Formats the certified digits of the invariants of `frame`. The error estimate uses the rounding error of
/// the sums and the distance from `perturbed`, which may be `frame` itself.
template <class Number>
BasicInvariants<std::string> certify_invariants(const Frame<Number>& frame, const Frame<Number>& perturbed,
                                                int max_digit_count) {
  using Traits = NumberTraits<Number>;
  const detail::InvariantMagnitudes magnitudes = detail::compute_invariant_magnitudes(frame);
  const auto values = sum_invariants(frame.system.bodies, frame.field);
  const auto perturbed_values = sum_invariants(perturbed.system.bodies, perturbed.field);
  // Summing N terms adds at most 3 N unit roundoffs to the error of the terms.
  const std::size_t body_count = frame.field.size();
  const double bound_log2 =
      estimate_log2(count_force_roundoffs(body_count) + 3 * static_cast<double>(body_count)) -
      Traits::get_precision_bits();
  const auto compute_exponent = [&](double magnitude, double distance_log2) {
    return detail::compute_last_exponent<Number>(
        std::max(estimate_log2(magnitude) + bound_log2 + max_log2_estimate_error, distance_log2));
  };
  const auto certify_vector = [&](Vector3<Number> BasicInvariants<Number>::* member, double magnitude) {
    const double distance_log2 = detail::estimate_max_norm_log2(perturbed_values.*member - values.*member);
    return detail::format_components(values.*member, compute_exponent(magnitude, distance_log2),
                                     max_digit_count);
  };
  const int energy_exponent =
      compute_exponent(magnitudes.energy, Traits::estimate_log2(perturbed_values.energy - values.energy));
  return {format_decimal(values.energy, energy_exponent, max_digit_count),
          certify_vector(&BasicInvariants<Number>::momentum, magnitudes.momentum),
          certify_vector(&BasicInvariants<Number>::angular_momentum, magnitudes.angular_momentum),
          certify_vector(&BasicInvariants<Number>::center_of_mass, magnitudes.center_of_mass)};
}

/// Formats the digits of `frame` that its distance from `perturbed` certifies. If the result has digit_count
/// < 1, its other members are empty.
template <class Number>
CertifiedState certify_state(const Frame<Number>& frame, const Frame<Number>& perturbed,
                             int max_digit_count) {
  const auto position = detail::certify_member(frame, perturbed, &BasicBody<Number>::position);
  const auto velocity = detail::certify_member(frame, perturbed, &BasicBody<Number>::velocity);
  CertifiedState state{.digit_count =
                           std::min({position.digit_count, velocity.digit_count, max_digit_count})};
  if (state.digit_count < 1) return state;
  state.invariants = certify_invariants(frame, perturbed, state.digit_count);
  for (const BasicBody<Number>& body : frame.system.bodies) {
    state.bodies.push_back(
        {.position = detail::format_components(body.position, position.last_exponent, state.digit_count),
         .velocity = detail::format_components(body.velocity, velocity.last_exponent, state.digit_count)});
  }
  return state;
}

/// A Stepper or a TaylorIntegrator, and a perturbed copy that certifies its digits.
template <class Number, template <class> class Integration>
class CertifiedRun {
 public:
  /// `arguments` are those of the constructor of Integration, without the perturbation.
  template <class... Arguments>
  explicit CertifiedRun(const System<Number>& system, const Arguments&... arguments)
      : reference_(system, arguments...),
        perturbed_(system, arguments..., make_certification_perturbation<Number>()) {}

  /// Advances both runs in parallel to `end`, a step index or a time. If both throw, the exception of the
  /// reference run is rethrown.
  template <class End>
  CertifiedState advance_to(const End& end, int max_digit_count,
                            const ProgressCallback& report_progress = {}) {
    std::array<const Frame<Number>*, 2> frames{};
    std::array<std::exception_ptr, 2> errors;
    NumberTraits<Number>::run_tasks(2, [&](std::size_t index) {
      try {
        frames[index] =
            index == 0 ? &reference_.advance_to(end, report_progress) : &perturbed_.advance_to(end);
      } catch (...) {
        errors[index] = std::current_exception();
      }
    });
    for (const std::exception_ptr& error : errors) {
      if (error) std::rethrow_exception(error);
    }
    return certify_state(*frames[0], *frames[1], max_digit_count);
  }

 private:
  Integration<Number> reference_, perturbed_;
};

}  // namespace plumbline::oracle
