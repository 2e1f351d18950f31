// Held-out kernels that keep stale state between calls, or whose time step is wrong.
#include "tests/test_kernels/faults.hpp"
#include "tests/test_kernels/held_out.hpp"
#include "tests/test_kernels/held_out_builders.hpp"

namespace plumbline::test {
namespace held_out {
namespace {

/// Returns the previous result if the bodies are the same, even if the softening has changed.
struct BodyKeyedCache {
  Bodies previous_bodies;
  FieldValues<double> field;

  FieldValues<double> operator()(const System<double>& system) {
    if (system.bodies != previous_bodies) field = compute_direct_sum(system);
    previous_bodies = system.bodies;
    return field;
  }
};

/// Uploads the masses only if N, the first mass, the last mass or their total has changed.
struct ChecksummedMassUpload {
  std::vector<float> masses;
  double previous_total = 0;

  FieldValues<float> operator()(System<float>& system) {
    auto& bodies = system.bodies;
    double total = 0;
    for (const auto& body : bodies) total += body.mass;
    const bool is_cached = masses.size() == bodies.size() && total == previous_total &&
                           masses.front() == bodies.front().mass && masses.back() == bodies.back().mass;
    masses.resize(bodies.size());
    for (size_t i = 0; i < bodies.size(); ++i) {
      if (!is_cached) masses[i] = bodies[i].mass;
      bodies[i].mass = masses[i];
    }
    previous_total = total;
    return compute_direct_sum(system);
  }
};

/// Pads to a multiple of 8, but clears its buffer only when the padded size changes. So a call with a
/// slightly smaller N includes stale bodies.
struct StalePaddingSum {
  std::vector<BasicBody<float>> buffer;

  FieldValues<float> operator()(System<float> system) {
    const size_t padded_count = (system.size() + 7) / 8 * 8;
    if (buffer.size() != padded_count) buffer.assign(padded_count, {});
    std::ranges::copy(system.bodies, buffer.begin());
    system.bodies = buffer;
    return compute_direct_sum(system);
  }
};

/// Declares determinism, but changes its summation order at the fourth consecutive call with the same N.
struct AutotunedSum {
  size_t previous_body_count = 0;
  size_t call_count = 0;

  FieldValues<float> operator()(const System<float>& system) {
    call_count = std::exchange(previous_body_count, system.size()) == system.size() ? call_count + 1 : 1;
    if (call_count < 4) return compute_direct_sum(system);
    return sum_in_sorted_order(
        system, [](const auto& body) { return body.position.x; }, compute_direct_sum<float>);
  }
};

/// Reuses the previous call's accelerations if the positions are the same, even if the masses have changed.
struct PositionKeyedLeapfrog {
  System<double> previous_system{};
  FieldValues<double> field;

  void operator()(System<double>& system, double dt, size_t step_count) {
    const bool has_same_positions =
        std::ranges::equal(system.bodies, previous_system.bodies, {}, &Body::position, &Body::position);
    if (!has_same_positions || system.eps2 != previous_system.eps2) field = compute_direct_sum(system);
    run_merged_leapfrog(system, field, dt, step_count);
    previous_system = system;
  }
};

/// Takes batches of 32 steps, and starts every batch with the accelerations of the initial state.
void advance_in_stale_batches(System<float>& system, float dt, size_t step_count) {
  const FieldValues<float> initial_field = compute_direct_sum(system);
  for (size_t first_step = 0; first_step < step_count; first_step += 32) {
    FieldValues<float> field = initial_field;
    run_merged_leapfrog(system, field, dt, std::min<size_t>(32, step_count - first_step));
  }
}

/// The second half kick of massless bodies uses the accelerations from before the drift.
void advance_with_stale_tracer_kick(System<float>& system, float dt, size_t step_count) {
  FieldValues<float> field = compute_direct_sum(system);
  for (size_t step = 0; step < step_count; ++step) {
    apply_kick(system, field, dt / 2);
    apply_drift(system, dt);
    FieldValues<float> kick_field = std::exchange(field, compute_direct_sum(system));
    for (size_t i = 0; i < system.size(); ++i) {
      if (system.bodies[i].mass > 0) kick_field[i] = field[i];
    }
    apply_kick(system, kick_field, dt / 2);
  }
}

/// A double-precision Taylor step that stores dt^2 / 2 in a float.
void advance_with_float_coefficient(System<double>& system, double dt, size_t step_count) {
  const double half_dt2 = round_to_float(dt * dt / 2);
  for (size_t step = 0; step < step_count; ++step) {
    const FieldValues<double> field = compute_direct_sum(system);
    apply_drift(system, dt);
    for (size_t i = 0; i < system.size(); ++i)
      system.bodies[i].position += half_dt2 * (system.g * field[i].acceleration);
    apply_kick(system, field, dt);
  }
}

/// Updates blocks of 1024 targets in place, so later blocks read the new positions of previous ones.
void advance_blocks_in_place(System<double>& system, double dt, size_t step_count) {
  for (size_t step = 0; step < step_count; ++step) {
    for (size_t first = 0; first < system.size(); first += 1024) {
      System<double> advanced = system;
      apply_kick(advanced, compute_direct_sum(system), dt);
      apply_drift(advanced, dt);
      for (size_t i = first; i < std::min(first + 1024, system.size()); ++i)
        system.bodies[i] = advanced.bodies[i];
    }
  }
}

}  // namespace

std::vector<TestKernel> list_stateful_faults() {
  return {
      add_expected_diagnosis({"stale-state", "G or eps"},
                             make_force_kernel<double>("cache-ignores-softening", BodyKeyedCache{})),
      add_expected_diagnosis({"stale-state", "masses"},
                             make_force_kernel<float>("mass-upload-checksum", ChecksummedMassUpload{})),
      add_expected_diagnosis({"stale-state", "earlier call"},
                             make_force_kernel<float>("stale-padding", StalePaddingSum{})),
      add_expected_diagnosis({"nondeterminism", "different bits"},
                             make_force_kernel<float>("autotuned-order", AutotunedSum{})),
      add_expected_diagnosis(
          {"stale-state", "earlier call"},
          make_step_kernel<double>("carried-past-mass-change", Scheme::leapfrog, PositionKeyedLeapfrog{})),
      add_expected_diagnosis(
          {"step", "in one call"},
          make_step_kernel<float>("stale-batch-opening", Scheme::leapfrog, advance_in_stale_batches)),
      add_expected_diagnosis(
          {"step", "forces are right"},
          make_step_kernel<float>("tracers-closed-early", Scheme::leapfrog, advance_with_stale_tracer_kick)),
      add_expected_diagnosis(
          {"step", "drift"},
          make_step_kernel<double>("float-half-dt-squared", Scheme::taylor2, advance_with_float_coefficient)),
      add_expected_diagnosis(
          {"step", "at this size"},
          make_step_kernel<double>("blocks-moved-in-place", Scheme::kick_drift, advance_blocks_in_place)),
  };
}

}  // namespace held_out

std::vector<TestKernel> list_faulty_held_out_kernels() {
  return concatenate_kernels({held_out::list_force_faults(), held_out::list_stateful_faults()});
}

}  // namespace plumbline::test
