// The plugin of cuda-tiled-f64 and, with TILED_F32 defined, of cuda-tiled-f32.
#include <cuda_runtime.h>
#include <plumbline/kernel.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "../common/cuda_host.cuh"
#include "pairs.cuh"

namespace plumbline::tiled {
namespace {

// Long rows amortize the loads and shuffles of the sources. Short rows give a small problem enough blocks.
#ifdef TILED_F32
using Rsqrt = FloatRsqrt<float>;
template <bool WithPotential>
using LongRowConfig = KernelConfig<Rsqrt, WithPotential ? 16 : 20, 2, WithPotential>;
#else
using Rsqrt = DoubleRsqrt;
template <bool WithPotential>
using LongRowConfig = KernelConfig<Rsqrt, 8, 2, WithPotential>;
#endif
template <bool WithPotential>
using ShortRowConfig = KernelConfig<Rsqrt, 4, 4, WithPotential>;
using Real = Rsqrt::Real;

constexpr std::uint64_t max_body_count = std::uint64_t{1} << 30;  // Indices must fit in an int.

/// The highest number of resident blocks per multiprocessor at which no registers spill.
template <class Config>
constexpr int max_resident_blocks = Config::targets_per_lane > 4 ? 2 : (Config::with_potential ? 3 : 4);

template <class Config>
__global__ __launch_bounds__(tile_size, max_resident_blocks<Config>) void compute_partial_sums(
    const Body<Real>* __restrict__ bodies, Real* __restrict__ partial_sums, int body_count, Real eps2) {
  sum_pairs<Config>(bodies, partial_sums, body_count, eps2);
}

/// Writes the accelerations (x, y, z per body) to `field`, followed by the potentials. blockIdx.y is the
/// component.
__global__ void store_field(const Real* __restrict__ partial_sums, Schedule schedule, Real g,
                            Real* __restrict__ field) {
  const int body = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int component = static_cast<int>(blockIdx.y);
  if (body >= schedule.body_count) return;
  const std::size_t index =
      component < 3 ? std::size_t{3} * body + component : std::size_t{3} * schedule.body_count + body;
  field[index] =
      reduce_partial_sums<Rsqrt>(partial_sums, schedule, static_cast<int>(gridDim.y), body, component, g);
}

/// Advances `velocities` and `bodies` by one kick-drift step of `dt`. blockIdx.y is the coordinate axis.
/// Positions are updated in place, because no force kernel runs concurrently.
__global__ void apply_kick_drift(const Real* __restrict__ partial_sums, Schedule schedule, Real g, Real dt,
                                 Body<Real>* __restrict__ bodies, Real* __restrict__ velocities) {
  const int body = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int axis = static_cast<int>(blockIdx.y);
  if (body >= schedule.body_count) return;
  Real& velocity = velocities[std::size_t{3} * body + axis];
  Real& position = axis == 0 ? bodies[body].x : axis == 1 ? bodies[body].y : bodies[body].z;
  velocity = fma(reduce_partial_sums<Rsqrt>(partial_sums, schedule, 3, body, axis, g), dt, velocity);
  position = fma(velocity, dt, position);
}

struct LaunchPlan {
  void (*pair_kernel)(const Body<Real>*, Real*, int, Real);
  Schedule schedule;
  int component_count;

  std::size_t get_partial_sum_count() const {
    return schedule.get_stride() * component_count * schedule.get_buffer_count();
  }
  dim3 get_pair_grid() const {
    return {static_cast<unsigned>(schedule.team_size), static_cast<unsigned>(schedule.team_count)};
  }
  dim3 get_reduction_grid() const {
    return {static_cast<unsigned>(cuda::divide_rounding_up(schedule.body_count, tile_size)),
            static_cast<unsigned>(component_count)};
  }
};

template <class Config>
LaunchPlan make_launch_plan(int body_count, int multiprocessor_count) {
  int resident_block_count = 0;
  cuda::check_status(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                         &resident_block_count, compute_partial_sums<Config>, tile_size, 0),
                     "cudaOccupancyMaxActiveBlocksPerMultiprocessor");
  const int max_block_count =
      multiprocessor_count * std::clamp(resident_block_count, 1, max_resident_blocks<Config>);
  return {compute_partial_sums<Config>, make_balanced_schedule(body_count, Config::row_size, max_block_count),
          Config::component_count};
}

/// Selects long rows if they give each multiprocessor at least 8 tiles.
template <bool WithPotential>
LaunchPlan select_launch_plan(int body_count) {
  const int multiprocessor_count = cuda::get_device_attribute(cudaDevAttrMultiProcessorCount);
  const double long_row_tile_count =
      0.5 * body_count / LongRowConfig<WithPotential>::row_size * body_count / tile_size;
  return long_row_tile_count >= 8.0 * multiprocessor_count
             ? make_launch_plan<LongRowConfig<WithPotential>>(body_count, multiprocessor_count)
             : make_launch_plan<ShortRowConfig<WithPotential>>(body_count, multiprocessor_count);
}

/// Caches the launch plan and the buffers between calls.
class Solver {
 public:
  void compute_forces(const plumbline_problem& problem, plumbline_field& field) {
    const std::size_t body_count = problem.n;
    const LaunchPlan& plan = prepare_launch(body_count, field.potential != nullptr);
    vectors_.reserve(plan.component_count * body_count);
    upload_bodies(problem);
    field.seconds = timer_.measure_seconds([&] {
      launch_pair_kernel(plan, problem);
      store_field<<<plan.get_reduction_grid(), tile_size>>>(partial_sums_.data(), plan.schedule,
                                                            static_cast<Real>(problem.G), vectors_.data());
      cuda::check_launch("store_field");
    });
    download_vectors(plan.component_count * body_count);
    std::copy_n(host_vectors_.begin(), 3 * body_count, field.acceleration);
    if (field.potential != nullptr)
      std::copy_n(host_vectors_.begin() + 3 * body_count, body_count, field.potential);
  }

  void advance_state(const plumbline_problem& problem, plumbline_state& state) {
    const std::size_t body_count = problem.n;
    const LaunchPlan& plan = prepare_launch(body_count, false);
    host_vectors_.assign(state.velocity, state.velocity + 3 * body_count);
    vectors_.upload(host_vectors_.data(), 3 * body_count);
    upload_bodies(problem);
    state.seconds = timer_.measure_seconds([&] {
      for (std::uint64_t step = 0; step < state.steps; ++step) {
        launch_pair_kernel(plan, problem);
        apply_kick_drift<<<plan.get_reduction_grid(), tile_size>>>(
            partial_sums_.data(), plan.schedule, static_cast<Real>(problem.G), static_cast<Real>(state.dt),
            bodies_.data(), vectors_.data());
        cuda::check_launch("apply_kick_drift");
      }
    });
    download_vectors(3 * body_count);
    std::copy_n(host_vectors_.begin(), 3 * body_count, state.velocity);
    download_positions(state.position);
  }

 private:
  const LaunchPlan& prepare_launch(int body_count, bool with_potential) {
    if (plan_.schedule.body_count != body_count || plan_.component_count != (with_potential ? 4 : 3)) {
      plan_ = with_potential ? select_launch_plan<true>(body_count) : select_launch_plan<false>(body_count);
    }
    partial_sums_.reserve(plan_.get_partial_sum_count());
    return plan_;
  }

  void launch_pair_kernel(const LaunchPlan& plan, const plumbline_problem& problem) {
    plan.pair_kernel<<<plan.get_pair_grid(), tile_size>>>(
        bodies_.data(), partial_sums_.data(), plan.schedule.body_count, static_cast<Real>(problem.eps2));
    cuda::check_launch("compute_partial_sums");
  }

  void upload_bodies(const plumbline_problem& problem) {
    host_bodies_.resize(problem.n);
    for (std::size_t i = 0; i < problem.n; ++i) {
      const double* const position = problem.position + 3 * i;
      host_bodies_[i] = {static_cast<Real>(position[0]), static_cast<Real>(position[1]),
                         static_cast<Real>(position[2]), static_cast<Real>(problem.mass[i])};
    }
    bodies_.upload(host_bodies_.data(), problem.n);
  }

  void download_positions(double* position) {
    bodies_.download(host_bodies_.data(), host_bodies_.size());
    for (const Body<Real>& body : host_bodies_) {
      for (const Real coordinate : {body.x, body.y, body.z}) *position++ = coordinate;
    }
  }

  void download_vectors(std::size_t element_count) {
    host_vectors_.resize(element_count);
    vectors_.download(host_vectors_.data(), element_count);
  }

  LaunchPlan plan_{};
  std::vector<Body<Real>> host_bodies_;
  std::vector<Real> host_vectors_;
  cuda::DeviceBuffer<Body<Real>> bodies_;
  cuda::DeviceBuffer<Real> partial_sums_;
  cuda::DeviceBuffer<Real> vectors_;  ///< The field in compute_forces, the velocities in advance_state.
  cuda::DeviceTimer timer_;
};

/// Validates problem.n and returns the process-wide solver.
Solver& get_solver(const plumbline_problem& problem) {
  cuda::validate_body_count(problem.n, max_body_count);
  static Solver solver;
  return solver;
}

}  // namespace
}  // namespace plumbline::tiled

int plumbline_forces(const plumbline_problem* problem, plumbline_field* field) {
  return plumbline::cuda::run_entry_point(
      [&] { plumbline::tiled::get_solver(*problem).compute_forces(*problem, *field); });
}

int plumbline_step(const plumbline_problem* problem, plumbline_state* state) {
  return plumbline::cuda::run_entry_point(
      [&] { plumbline::tiled::get_solver(*problem).advance_state(*problem, *state); });
}

const char* plumbline_last_error() { return plumbline::cuda::get_last_error_message().c_str(); }
