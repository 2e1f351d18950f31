// Single-precision Barnes-Hut with quadrupoles. The tree is built and traversed on the GPU.
#include <plumbline/kernel.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "solver.cuh"

namespace barnes_hut {
namespace {

__global__ void apply_kick(float4* __restrict__ velocities, const float4* __restrict__ field, int body_count,
                           float dt) {
  const int i = get_thread_index();
  if (i < body_count)
    velocities[i] = append_w(add_scaled_vector(dt, get_xyz(field[i]), get_xyz(velocities[i])), 0);
}

__global__ void apply_drift(float4* __restrict__ bodies, const float4* __restrict__ velocities,
                            int body_count, float dt) {
  const int i = get_thread_index();
  if (i < body_count)
    bodies[i] = append_w(add_scaled_vector(dt, get_xyz(velocities[i]), get_xyz(bodies[i])), bodies[i].w);
}

/// Converts between float4 on the device and the caller's arrays of doubles. `vectors` holds xyz, and
/// `scalars`, which may be null, holds w.
class StagingBuffer {
 public:
  float4* upload_arrays(DeviceBuffer<float4>& destination, std::size_t body_count, const double* vectors,
                        const double* scalars) {
    values_.resize(body_count);
    for (std::size_t i = 0; i < body_count; ++i) {
      values_[i] = {static_cast<float>(vectors[3 * i]), static_cast<float>(vectors[3 * i + 1]),
                    static_cast<float>(vectors[3 * i + 2]), scalars ? static_cast<float>(scalars[i]) : 0};
    }
    return destination.upload(values_.data(), body_count);
  }

  void download_arrays(const DeviceBuffer<float4>& source, std::size_t body_count, double* vectors,
                       double* scalars) {
    values_.resize(body_count);
    source.download(values_.data(), body_count);
    for (std::size_t i = 0; i < body_count; ++i) {
      vectors[3 * i] = values_[i].x;
      vectors[3 * i + 1] = values_[i].y;
      vectors[3 * i + 2] = values_[i].z;
      if (scalars) scalars[i] = values_[i].w;
    }
  }

 private:
  std::vector<float4> values_;
};

class Plugin {
 public:
  void compute_forces(const plumbline_problem& problem, plumbline_field& field) {
    upload_problem(problem, field.potential != nullptr);
    field.seconds = timer_.measure_seconds([&] { solver_.compute_field(); });
    staging_.download_arrays(field_, problem.n, field.acceleration, field.potential);
  }

  void advance_state(const plumbline_problem& problem, plumbline_state& state) {
    upload_problem(problem, false);
    staging_.upload_arrays(velocities_, problem.n, state.velocity, nullptr);
    state.seconds = timer_.measure_seconds(
        [&] { run_leapfrog_steps(static_cast<int>(problem.n), static_cast<float>(state.dt), state.steps); });
    staging_.download_arrays(bodies_, problem.n, state.position, nullptr);
    staging_.download_arrays(velocities_, problem.n, state.velocity, nullptr);
  }

 private:
  void upload_problem(const plumbline_problem& problem, bool with_potential) {
    plumbline::cuda::validate_body_count(problem.n, max_body_count);
    solver_.set_request({.body_count = static_cast<int>(problem.n),
                         .bodies = staging_.upload_arrays(bodies_, problem.n, problem.position, problem.mass),
                         .field = field_.reserve(problem.n),
                         .law = {static_cast<float>(problem.G), static_cast<float>(problem.eps2)},
                         .opening = make_opening_parameters(problem.theta),
                         .with_potential = with_potential});
  }

  void run_leapfrog_steps(int body_count, float dt, std::uint64_t step_count) {
    const LaunchConfig config(body_count);
    solver_.compute_field();
    for (std::uint64_t step = 0; step < step_count; ++step) {
      apply_kick<<<config.block_count, config.block_size>>>(velocities_.data(), field_.data(), body_count,
                                                            dt / 2);
      apply_drift<<<config.block_count, config.block_size>>>(bodies_.data(), velocities_.data(), body_count,
                                                             dt);
      solver_.compute_field();
      apply_kick<<<config.block_count, config.block_size>>>(velocities_.data(), field_.data(), body_count,
                                                            dt / 2);
    }
    plumbline::cuda::check_launch("apply_kick or apply_drift");
  }

  StagingBuffer staging_;
  DeviceBuffer<float4> bodies_;
  DeviceBuffer<float4> velocities_;
  DeviceBuffer<float4> field_;
  Solver solver_;
  plumbline::cuda::DeviceTimer timer_;
};

Plugin& get_plugin() {
  static Plugin plugin;
  return plugin;
}

}  // namespace
}  // namespace barnes_hut

int plumbline_forces(const plumbline_problem* problem, plumbline_field* field) {
  return plumbline::cuda::run_entry_point([&] { barnes_hut::get_plugin().compute_forces(*problem, *field); });
}

int plumbline_step(const plumbline_problem* problem, plumbline_state* state) {
  return plumbline::cuda::run_entry_point([&] { barnes_hut::get_plugin().advance_state(*problem, *state); });
}

const char* plumbline_last_error() { return plumbline::cuda::get_last_error_message().c_str(); }
