#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "model/integrators.hpp"
#include "oracle/frame.hpp"
#include "oracle/perturbation.hpp"
#include "support/errors.hpp"

namespace plumbline::oracle {

/// Computes the iterates of a scheme from model/integrators.hpp.
template <class Number>
class Stepper {
 public:
  /// `perturbation` is applied to every input once, and to the state after every drift.
  Stepper(System<Number> system, Scheme scheme, Number dt,
          std::optional<Perturbation<Number>> perturbation = {})
      : frame_{std::move(system), {}},
        scheme_(scheme),
        dt_(std::move(dt)),
        perturbation_(std::move(perturbation)) {
    if (perturbation_) {
      perturbation_->perturb_inputs(frame_.system);
      perturbation_->perturb_value(dt_);
    }
    frame_.update_field();
  }

  /// `step` must not decrease between calls. `report_progress` receives the number of completed steps.
  const Frame<Number>& advance_to(std::uint64_t step, const ProgressCallback& report_progress = {}) {
    try {
      for (; step_ < step; ++step_) {
        for (const IntegratorStage& stage : get_integrator(scheme_).stages) apply_stage(stage);
        if (report_progress) report_progress(static_cast<double>(step_ + 1));
      }
    } catch (const InputError& error) {
      throw InputError("after step " + std::to_string(step_ + 1) + ", " + error.what());
    }
    return frame_;
  }

 private:
  void apply_stage(const IntegratorStage& stage) {
    const bool drifts_with_kicked_velocity = stage.drift == 1 && stage.kick_in_drift == stage.kick;
    const Number kick_duration = dt_ * stage.kick;
    for (std::size_t i = 0; i < frame_.field.size(); ++i) {
      BasicBody<Number>& body = frame_.system.bodies[i];
      const Vector3<Number>& acceleration = frame_.field[i].acceleration;
      const Vector3<Number> kicked_velocity = body.velocity + kick_duration * acceleration;
      if (drifts_with_kicked_velocity) {
        body.position += dt_ * kicked_velocity;
      } else if (stage.changes_position()) {
        body.position +=
            dt_ * (Number(stage.drift) * body.velocity + dt_ * stage.kick_in_drift * acceleration);
      }
      body.velocity = kicked_velocity;
    }
    if (!stage.changes_position()) return;
    if (perturbation_) perturbation_->perturb_state(frame_.system.bodies);
    frame_.update_field();
  }

  Frame<Number> frame_;
  Scheme scheme_;
  Number dt_;
  std::optional<Perturbation<Number>> perturbation_;
  std::uint64_t step_ = 0;
};

}  // namespace plumbline::oracle
