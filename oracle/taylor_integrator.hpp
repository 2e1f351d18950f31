#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "oracle/frame.hpp"
#include "oracle/perturbation.hpp"
#include "oracle/simd/vector_series.hpp"

namespace plumbline::oracle {

/// Throws InputError unless the bodies are finite and their Taylor coefficients fit the range of a double.
void require_system_in_taylor_range(const Bodies& bodies, const ForceLaw& law);

void require_time_in_taylor_range(double time);

/// Throws InputError with the indices of the closest pair.
[[noreturn]] void throw_collision_error(const std::vector<BasicBody<DoubleDouble>>& bodies, double time);

/// 2^exponent within 1%, bit-identical on every machine.
double estimate_exp2(double exponent);

/// Solves the equations of motion with an adaptive Taylor method, to the precision of the number type.
template <class Number>
class TaylorIntegrator {
 public:
  /// `perturbation` is applied to every input once and to the state at every step. It also sets the
  /// tolerance.
  explicit TaylorIntegrator(System<Number> system, std::optional<Perturbation<Number>> perturbation = {})
      : frame_{std::move(system), {}}, perturbation_(std::move(perturbation)) {
    if (perturbation_) perturbation_->perturb_inputs(frame_.system);
    const auto& [bodies, law] = frame_.system;
    require_system_in_taylor_range(convert_bodies<double>(bodies), convert_law<double>(law));
    series_ = make_series(frame_.system);
    frame_.update_field();
    state_ = bodies;
  }

  /// Integrates to `time` and returns the state there. Successive values of `time` must have one sign and
  /// must not decrease in magnitude; they do not affect the step sizes. `report_progress` receives the
  /// current time. Throws InputError on a collision.
  const Frame<Number>& advance_to(const Number& time, const ProgressCallback& report_progress = {}) {
    if (time == 0) return frame_;
    require_time_in_taylor_range(double(time));
    if (scaled_step_ == 0) {
      time_unit_ = time < 0 ? -1 : 1;
      expand_series();
    }
    while ((time - time_) / time_unit_ > scaled_step_) {
      take_step();
      if (report_progress) report_progress(double(time_));
    }
    series_->evaluate_state((time - time_) / time_unit_, frame_.system.bodies);
    frame_.update_field();
    return frame_;
  }

 private:
  static constexpr double max_step_growth_log2 = 4;
  /// The lower limit of |time_unit_|, which keeps time_unit_^2 a normal double.
  static constexpr double min_time_unit = 0x1p-480;

  void take_step() {
    const double step = scaled_step_ * time_unit_;
    series_->evaluate_state(scaled_step_, state_);
    if (perturbation_) perturbation_->perturb_state(state_);
    time_ += step;
    // The step size tends to 0 before a collision. An encounter this close would also lose all digits.
    if (estimate_log2(step) <
        estimate_log2(double(time_)) - 0.7 * NumberTraits<Number>::get_precision_bits()) {
      report_collision();
    }
    time_unit_ = std::copysign(std::ldexp(1.0, std::ilogb(step)), step);
    expand_series();
  }

  /// The time unit is kept close to the step size, so that the coefficients stay within the range of a
  /// double.
  void expand_series() {
    for (; std::abs(time_unit_) >= min_time_unit; time_unit_ /= 256) {
      if (!series_->compute_coefficients(state_, time_unit_)) continue;
      const double step_log2 = choose_scaled_step_log2();
      if (step_log2 < -8) continue;
      scaled_step_ = estimate_exp2(step_log2);
      return;
    }
    report_collision();
  }

  /// Keeps the last terms, and the rounding errors of the first narrow terms, below the tolerance. Two
  /// consecutive powers are tested, because symmetry can make every second coefficient 0.
  double choose_scaled_step_log2() const {
    const int tolerance_log2 =
        -(perturbation_ ? perturbation_->get_precision_bits() : NumberTraits<Number>::get_precision_bits()) -
        3;
    double step_log2 = max_step_growth_log2;
    const auto limit_terms = [&](std::size_t first_power, double max_term_log2) {
      for (const std::size_t power : {first_power, first_power + 1}) {
        const double margin_log2 = max_term_log2 - series_->estimate_coefficient_log2(power);
        step_log2 = std::min(step_log2, margin_log2 / static_cast<double>(power));
      }
    };
    limit_terms(series_->get_order() - 1, tolerance_log2);
    if (const std::size_t narrow_power = series_->get_first_narrow_power();
        narrow_power < series_->get_order()) {
      const double max_narrow_term_log2 = tolerance_log2 + std::numeric_limits<double>::digits;
      limit_terms(narrow_power, max_narrow_term_log2);
      // On a near-circular orbit, a narrow term is a sum of much larger products of middle terms that cancel.
      limit_terms(narrow_power / 2, max_narrow_term_log2 / 2);
    }
    return step_log2;
  }

  [[noreturn]] void report_collision() const {
    std::vector<BasicBody<DoubleDouble>> bodies(state_.size());
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double high = double(state_[i].position[axis]);
        bodies[i].position[axis] = {high, double(state_[i].position[axis] - high)};
      }
    }
    throw_collision_error(bodies, double(time_));
  }

  Frame<Number> frame_;
  std::optional<Perturbation<Number>> perturbation_;
  std::unique_ptr<TaylorSeries<Number>> series_;
  std::vector<BasicBody<Number>> state_;  ///< The bodies at time_, the expansion point of series_.
  Number time_ = 0;
  double time_unit_ = 1;
  double scaled_step_ = 0;  ///< The step size divided by time_unit_; 0 before the first expansion.
};

}  // namespace plumbline::oracle
