// The launch sequence of one force evaluation: keys, sort, tree construction, moments, tree walk.
//
// No block waits for another block. The launches assume that the node capacity and the key resolution are
// sufficient. If either is not, a kernel sets a BuildFlag and the later kernels return immediately. The host
// then refines the keys or increases the capacity, and continues.
#pragma once

#include <algorithm>

#include "cached_graph.cuh"
#include "moments.cuh"
#include "refine.cuh"
#include "sort.cuh"
#include "walk.cuh"

namespace barnes_hut {

using plumbline::cuda::check_status;
using plumbline::cuda::DeviceBuffer;
using plumbline::cuda::divide_rounding_up;

/// A one-dimensional grid. The block size is `thread_count` rounded up to whole warps, and at most 256.
struct LaunchConfig {
  explicit LaunchConfig(int thread_count, int max_block_count = max_body_count)
      : block_size(std::min(divide_rounding_up(thread_count, 32) * 32, 256)),
        block_count(std::min(divide_rounding_up(thread_count, block_size), max_block_count)) {}

  int block_size;
  int block_count;
};

struct ForceRequest {
  int body_count = 0;
  const float4* bodies = nullptr;  ///< Positions and masses, in device memory.
  float4* field = nullptr;         ///< Accelerations and potentials, in device memory.
  ForceLaw law;
  OpeningParameters opening;
  bool with_potential = false;

  bool operator==(const ForceRequest&) const = default;
};

class Solver {
 public:
  /// Stores the request and allocates its buffers, so that compute_field() rarely allocates.
  void set_request(const ForceRequest& request) {
    request_ = request;
    if (request.body_count == tree_.body_count) return;
    // Typical systems need N / 4 to N / 3 nodes.
    allocate_tree(request.body_count, request.body_count / 2 + 8);
  }

  void compute_field() {
    graph_.launch_graph({request_, allocation_count_}, [this](cudaStream_t stream) {
      build_tree(stream);
      launch_moments_and_walk(get_initial_depth(), stream);
      buffers_after_graph_ = buffers_;
    });
    buffers_ = buffers_after_graph_;
    unsigned flags = download_build_flags();
    int depth = get_initial_depth();
    for (int refinement = 1; flags == refinement_required; ++refinement) {
      refine_tree(depth, refinement < max_refinement_count);
      depth += levels_per_refinement;
      launch_moments_and_walk(depth, nullptr);
      flags = download_build_flags();
    }
    if (flags == 0) return;
    allocate_tree(request_.body_count,
                  static_cast<int>(std::min(2L * tree_.node_capacity, 2L * request_.body_count)));
    compute_field();
  }

 private:
  struct GraphKey {
    ForceRequest request;
    long allocation_count = 0;

    bool operator==(const GraphKey&) const = default;
  };

  void allocate_tree(int body_count, int node_capacity) {
    tree_ = {};  // If an allocation below throws, the next set_request() allocates again.
    ++allocation_count_;
    buffers_ = sorter_.allocate_buffers(body_count);
    tree_ = {body_count,
             node_capacity,
             nodes_.reserve(node_capacity),
             multipoles_.reserve(node_capacity),
             boxes_.reserve(node_capacity),
             build_state_.reserve(1),
             frame_.reserve(1),
             sorted_bodies_.reserve(body_count)};
  }

  Key* get_keys() { return buffers_.keys.Current(); }
  int* get_permutation() { return buffers_.permutation.Current(); }

  /// An upper bound on the depth before refinement. Each split removes at least one body from a leaf.
  int get_initial_depth() const {
    return std::clamp(request_.body_count - max_leaf_size, 0, key_level_count);
  }

  LaunchConfig get_level_launch_config() const {
    return LaunchConfig(divide_rounding_up(tree_.body_count, 2), 1024);
  }

  unsigned download_build_flags() const {
    plumbline::cuda::check_launch("tree construction or tree walk");
    BuildState state{};
    build_state_.download(&state, 1);
    return state.flags;
  }

  void build_tree(cudaStream_t stream) {
    const int body_count = tree_.body_count;
    const LaunchConfig per_body(body_count);
    const LaunchConfig reduction(divide_rounding_up(body_count, 4), 512);
    SystemBounds* const bounds = &tree_.build_state->bounds;
    check_status(cudaMemsetAsync(tree_.build_state, 0, sizeof(BuildState), stream), "cudaMemsetAsync");
    compute_system_bounds<<<reduction.block_count, reduction.block_size, 0, stream>>>(request_.bodies,
                                                                                      body_count, bounds);
    initialize_root<<<1, 1, 0, stream>>>(tree_, request_.law);
    compute_keys<<<per_body.block_count, per_body.block_size, 0, stream>>>(
        request_.bodies, body_count, bounds, get_keys(), get_permutation());
    sort_bodies(3 * key_level_count, body_count > large_cell_threshold, stream);
    for (int level = 0; level < get_initial_depth(); ++level) split_levels({level, level}, stream);
  }

  void refine_tree(int depth, bool may_refine_again) {
    const LaunchConfig per_body(tree_.body_count);
    const int box_count = divide_rounding_up(tree_.body_count, large_cell_threshold);
    check_status(cudaMemsetAsync(leaf_boxes_.reserve(box_count), 0, box_count * sizeof(AtomicBox), nullptr),
                 "cudaMemsetAsync");
    check_status(cudaMemsetAsync(&tree_.build_state->flags, 0, sizeof(unsigned), nullptr), "cudaMemsetAsync");
    compute_large_leaf_boxes<<<per_body.block_count, per_body.block_size>>>(tree_, leaf_boxes_.data());
    compute_refined_keys<<<per_body.block_count, per_body.block_size>>>(tree_, leaf_boxes_.data(),
                                                                        get_keys());
    sort_bodies(8 * sizeof(Key), may_refine_again, nullptr);
    split_levels({0, depth}, nullptr);
    for (int level = depth + 1; level < depth + levels_per_refinement; ++level)
      split_levels({level, level}, nullptr);
  }

  void sort_bodies(int key_bit_count, bool should_detect_collisions, cudaStream_t stream) {
    const LaunchConfig per_body(tree_.body_count);
    sorter_.sort_keys(buffers_, key_bit_count, stream);
    gather_bodies<<<per_body.block_count, per_body.block_size, 0, stream>>>(
        request_.bodies, get_permutation(), tree_.body_count, tree_.frame, sorted_bodies_.data());
    if (should_detect_collisions)
      detect_key_collisions<<<per_body.block_count, per_body.block_size, 0, stream>>>(tree_, get_keys());
  }

  void split_levels(LevelRange levels, cudaStream_t stream) {
    const LaunchConfig config = get_level_launch_config();
    split_leaves<<<config.block_count, config.block_size, 0, stream>>>(tree_, get_keys(), levels);
  }

  void launch_moments_and_walk(int depth, cudaStream_t stream) {
    const LaunchConfig config = get_level_launch_config();
    for (int level = depth; level >= 0; --level) {
      compute_level_moments<<<config.block_count, config.block_size, 0, stream>>>(tree_, level);
    }
    const int block_count = divide_rounding_up(tree_.body_count, group_size * walk_warps_per_block);
    const int block_size = 32 * walk_warps_per_block;
    if (request_.with_potential) {
      walk_tree<true><<<block_count, block_size, 0, stream>>>(tree_, get_permutation(), request_.opening,
                                                              request_.field);
    } else {
      walk_tree<false><<<block_count, block_size, 0, stream>>>(tree_, get_permutation(), request_.opening,
                                                               request_.field);
    }
  }

  ForceRequest request_;
  Tree tree_{};
  long allocation_count_ = 0;
  KeySorter sorter_;
  KeyBuffers buffers_;
  /// The double-buffer selection after a launch of graph_, which is fixed when the graph is captured.
  KeyBuffers buffers_after_graph_;
  DeviceBuffer<float4> sorted_bodies_;
  DeviceBuffer<Node> nodes_;
  DeviceBuffer<Multipole> multipoles_;
  DeviceBuffer<Box> boxes_;
  DeviceBuffer<BuildState> build_state_;
  DeviceBuffer<Frame> frame_;
  DeviceBuffer<AtomicBox> leaf_boxes_;
  CachedGraph<GraphKey> graph_;
};

}  // namespace barnes_hut
