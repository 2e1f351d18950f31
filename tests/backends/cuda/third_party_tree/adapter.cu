// Wraps the unmodified kernels of ECL-BH 4.5 as a plugin. Its source is not part of this project; kernel.toml
// names the directory that contains it.
#include <cuda_runtime.h>
#include <plumbline/kernel.h>

#include <algorithm>
#include <vector>

#include "../../../../impls/common/cuda_host.cuh"

#if __has_include("cuda_barnes_hut.cu")
// CUDA 13 removed these two members of cudaDeviceProp, which ECL-BH's main function prints.
#define clockRate major
#define memoryClockRate minor
#define main ecl_bh_main
#ifdef PLUMBLINE_CUDA_MODEL
#define asm(instruction) __trap()
#endif
#include "cuda_barnes_hut.cu"
#undef main
#undef asm

namespace {

using namespace plumbline::cuda;

// In three of the kernels, threads wait for other threads, which the simulator would never run. A
// single thread processes the cells in dependency order and never waits. The force kernel requires lockstep
// lanes if a thread processes a second body, so in the simulator there is one thread per body.
#ifdef PLUMBLINE_CUDA_MODEL
int limit_concurrency(int /*count*/) { return 1; }
int get_force_block_count(int /*multiprocessor_count*/, int body_count) {
  return divide_rounding_up(body_count, THREADS5);
}
#else
int limit_concurrency(int count) { return count; }
int get_force_block_count(int multiprocessor_count, int /*body_count*/) {
  return multiprocessor_count * FACTOR5;
}
#endif

class EclBhSolver {
 public:
  void compute_forces(const plumbline_problem& problem, plumbline_field& field) {
    body_count_ = static_cast<int>(problem.n);
    root_index_ = divide_rounding_up(std::max(2 * body_count_, 1024 * multiprocessor_count_), 32) * 32 - 1;
    allocate_buffers();
    std::vector<float4> values(body_count_);
    for (int i = 0; i < body_count_; ++i) {
      const double* x = problem.position + 3 * i;
      values[i] = make_float4(x[0], x[1], x[2], problem.mass[i]);
    }
    nodes_.upload(values.data(), body_count_);
    field.seconds =
        timer_.measure_seconds([&] { launch_kernels(1 / (problem.theta * problem.theta), problem.eps2); });
    accelerations_.download(values.data(), body_count_);
    for (int i = 0; i < body_count_; ++i) {
      field.acceleration[3 * i] = problem.G * values[i].x;
      field.acceleration[3 * i + 1] = problem.G * values[i].y;
      field.acceleration[3 * i + 2] = problem.G * values[i].z;
    }
  }

 private:
  void allocate_buffers() {
    const std::size_t node_count = root_index_ + 1;
    children_.reserve(8 * node_count);
    for (DeviceBuffer<int>* buffer : {&counts_, &starts_, &order_}) buffer->reserve(node_count);
    for (DeviceBuffer<float4>* buffer : {&nodes_, &accelerations_}) buffer->reserve(node_count);
    for (DeviceBuffer<float3>* buffer : {&max_corners_, &min_corners_})
      buffer->reserve(multiprocessor_count_ * FACTOR1);
  }

  // The force kernel does not access the velocities on its first step, so their pointer is null.
  void launch_kernels(float inverse_theta2, float eps2) {
    const int sm_count = multiprocessor_count_;
    int* const children = children_.data();
    InitializationKernel<<<1, 1>>>();
    BoundingBoxKernel<<<sm_count * FACTOR1, THREADS1>>>(root_index_, body_count_, starts_.data(), children,
                                                        nodes_.data(), max_corners_.data(),
                                                        min_corners_.data());
    ClearKernel1<<<sm_count, 1024>>>(root_index_, body_count_, children);
    TreeBuildingKernel<<<limit_concurrency(sm_count * FACTOR2), limit_concurrency(THREADS2)>>>(
        root_index_, body_count_, children, nodes_.data());
    ClearKernel2<<<sm_count, 1024>>>(root_index_, starts_.data(), nodes_.data());
    SummarizationKernel<<<limit_concurrency(sm_count * FACTOR3), limit_concurrency(THREADS3)>>>(
        root_index_, body_count_, counts_.data(), children, nodes_.data());
    SortKernel<<<limit_concurrency(sm_count * FACTOR4), limit_concurrency(THREADS4)>>>(
        root_index_, body_count_, order_.data(), counts_.data(), starts_.data(), children);
    ForceCalculationKernel<<<get_force_block_count(sm_count, body_count_), THREADS5>>>(
        root_index_, body_count_, 0, inverse_theta2, eps2, order_.data(), children, nodes_.data(), nullptr,
        accelerations_.data());
    check_launch("ECL-BH");
  }

  int multiprocessor_count_ = get_device_attribute(cudaDevAttrMultiProcessorCount);
  int body_count_ = 0;
  int root_index_ = 0;
  DeviceBuffer<int> children_, counts_, starts_, order_;
  DeviceBuffer<float4> nodes_, accelerations_;
  DeviceBuffer<float3> max_corners_, min_corners_;
  DeviceTimer timer_;
};

}  // namespace

int plumbline_forces(const plumbline_problem* problem, plumbline_field* field) {
  return run_entry_point([&] {
    static EclBhSolver solver;
    solver.compute_forces(*problem, *field);
  });
}

const char* plumbline_last_error() { return get_last_error_message().c_str(); }
#endif
