// Hilbert keys, with one octal digit per level of the octree.
#pragma once

#include <cstdint>

#include "frame.cuh"

namespace barnes_hut {

using Key = std::uint64_t;

/// The number of octree levels that a key resolves. 16 levels take six radix sort passes, where 21 would take
/// eight. Cells that need more levels are refined.
constexpr int key_level_count = 16;

/// Inserts two zero bits between adjacent bits.
__device__ inline Key spread_bits(Key v) {
  v = (v | v << 32) & 0x001f00000000ffffULL;
  v = (v | v << 16) & 0x001f0000ff0000ffULL;
  v = (v | v << 8) & 0x100f00f00f00f00fULL;
  v = (v | v << 4) & 0x10c30c30c30c30c3ULL;
  return (v | v << 2) & 0x1249249249249249ULL;
}

/// Transforms grid coordinates so that their interleaved bits are the Hilbert index (Skilling 2004).
template <int LevelCount>
__device__ inline void apply_hilbert_transform(unsigned (&grid)[3]) {
#pragma unroll
  for (unsigned bit = 1U << (LevelCount - 1); bit > 1; bit /= 2) {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const bool is_inverted = (grid[axis] & bit) != 0;
      const unsigned swap_mask = is_inverted ? 0 : (grid[0] ^ grid[axis]) & (bit - 1);
      grid[0] ^= is_inverted ? bit - 1 : swap_mask;
      grid[axis] ^= swap_mask;
    }
  }
  grid[1] ^= grid[0];
  grid[2] ^= grid[1];
  unsigned flip_mask = grid[2] >> 1;
  for (int shift = 1; shift < LevelCount; shift *= 2) flip_mask ^= flip_mask >> shift;
  for (unsigned& coordinate : grid) coordinate ^= flip_mask;
}

/// The key of `point` in the smallest cube that has the corner box.low and contains `box`.
template <int LevelCount>
__device__ inline Key compute_hilbert_key(float3 point, const Box& box) {
  constexpr float cells_per_side = 1 << LevelCount;
  const float side = get_max_component(box.high - box.low);
  const auto quantize_offset = [side](float offset) {
    return static_cast<unsigned>(side > 0 ? fminf(offset / side * cells_per_side, cells_per_side - 1) : 0);
  };
  const float3 offset = point - box.low;
  unsigned grid[3] = {quantize_offset(offset.x), quantize_offset(offset.y), quantize_offset(offset.z)};
  apply_hilbert_transform<LevelCount>(grid);
  return spread_bits(grid[0]) << 2 | spread_bits(grid[1]) << 1 | spread_bits(grid[2]);
}

__global__ void compute_keys(const float4* __restrict__ bodies, int body_count,
                             const SystemBounds* __restrict__ bounds, Key* __restrict__ keys,
                             int* __restrict__ permutation) {
  const int i = get_thread_index();
  if (i >= body_count) return;
  keys[i] = compute_hilbert_key<key_level_count>(get_xyz(bodies[i]), bounds->box.get_box());
  permutation[i] = i;
}

__global__ void gather_bodies(const float4* __restrict__ bodies, const int* __restrict__ permutation,
                              int body_count, const Frame* __restrict__ frame,
                              float4* __restrict__ sorted_bodies) {
  const int i = get_thread_index();
  if (i < body_count) sorted_bodies[i] = frame->normalize_body(bodies[permutation[i]]);
}

}  // namespace barnes_hut
