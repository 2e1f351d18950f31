// The assignment of pairs to thread blocks, and the layout of their partial sums.
//
// The bodies are partitioned into rows of targets and, independently, into tiles of sources. A row interacts
// with the tiles up to its own end, so the work is a triangle that contains each unordered pair once.
//
// The grid has `team_count` teams of `team_size` blocks. In each round every team processes one row. Rows are
// assigned longest first, with the order of the teams reversed in odd rounds, which balances the load. Within
// a team, the tiles of a row are distributed cyclically over the blocks.
//
// Sums are written to partial-sum buffers, each with one entry per body:
// - buffer k < team_size: the action of the tiles k, k + team_size, ... on the row's targets;
// - two more buffers per team: the reactions on the sources, from even and from odd rounds.
// Each entry is written by one thread, so no atomics are needed and the order of additions is fixed. The
// number of buffers depends on the device, not on N.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "../common/cuda_host.cuh"

namespace plumbline::tiled {

constexpr int warp_size = 32;
constexpr int warps_per_block = 4;
constexpr int tile_size = warps_per_block * warp_size;  ///< Also the number of threads in a block.

/// The work of one block in one round.
struct Task {
  int row_begin;           ///< The index of the row's first body; negative if no rows remain.
  int row_end;             ///< One past the index of its last body.
  int first_tile;          ///< The block processes tiles first_tile, first_tile + team_size, ...
  int reaction_buffer;     ///< The index of the partial-sum buffer that receives the reactions.
  bool has_previous_sums;  ///< An earlier round has written to reaction_buffer, so this one adds to it.
};

struct Schedule {
  int body_count;
  int row_size;
  int team_count;
  int team_size;

  __host__ __device__ int get_row_count() const { return cuda::divide_rounding_up(body_count, row_size); }
  __host__ __device__ int get_buffer_count() const { return team_size + 2 * team_count; }

  /// The number of elements between consecutive components of a buffer, which is a structure of arrays.
  __host__ __device__ std::size_t get_stride() const {
    return static_cast<std::size_t>(get_row_count()) * row_size;
  }

  __host__ __device__ Task get_task(int team, int team_rank, int round) const {
    const bool is_reversed = round % 2 == 1;
    const int row_rank = round * team_count + (is_reversed ? team_count - 1 - team : team);
    const int row_begin = (get_row_count() - 1 - row_rank) * row_size;
    // Blocks with a low first_tile get the remainder of a row's tiles, so odd rounds reverse that order too.
    return {row_begin, min(body_count, row_begin + row_size),
            is_reversed ? team_size - 1 - team_rank : team_rank, team_size + row_rank % (2 * team_count),
            round >= 2};
  }

  /// The number of buffers, starting at index 0, that hold action sums for `body`.
  __device__ int count_action_buffers(int body) const {
    const int row_end = min(body_count, (body / row_size + 1) * row_size);
    return min(team_size, cuda::divide_rounding_up(row_end, tile_size));
  }

  /// The number of buffers, starting at index team_size, that hold reaction sums for `body`.
  __device__ int count_reaction_buffers(int body) const {
    return min(2 * team_count, get_row_count() - body / row_size);
  }
};

inline std::int64_t compute_max_tiles_per_block(const Schedule& schedule) {
  std::int64_t max_tile_count = 0;
  for (int block = 0; block < schedule.team_count * schedule.team_size; ++block) {
    std::int64_t tile_count = 0;
    for (int round = 0;; ++round) {
      const Task task = schedule.get_task(block / schedule.team_size, block % schedule.team_size, round);
      if (task.row_begin < 0) break;
      tile_count += cuda::divide_rounding_up(
          cuda::divide_rounding_up(task.row_end, tile_size) - task.first_tile, schedule.team_size);
    }
    max_tile_count = std::max(max_tile_count, tile_count);
  }
  return max_tile_count;
}

/// Divides at most `max_block_count` concurrently resident blocks into teams so that the maximum number of
/// tiles per block is minimal. The buffer count is lowest at team_size = 2 team_count, so the search is
/// restricted to team counts near that point.
inline Schedule make_balanced_schedule(int body_count, int row_size, int max_block_count) {
  // A team's rows of an even and an odd round together have one tile more than the longest row.
  const int max_team_size = cuda::divide_rounding_up(body_count, tile_size) + 1;
  const int ideal_team_count = static_cast<int>(std::sqrt(max_block_count / 2.0));
  const int max_team_count =
      std::clamp(2 * ideal_team_count, 1, cuda::divide_rounding_up(body_count, 2 * row_size));
  const int min_team_count = std::min(max_team_count, ideal_team_count / 2 + 1);
  Schedule best_schedule{};
  std::int64_t min_tile_count = std::numeric_limits<std::int64_t>::max();
  for (int team_count = max_team_count; team_count >= min_team_count; --team_count) {
    const Schedule schedule{body_count, row_size, team_count,
                            std::min(max_block_count / team_count, max_team_size)};
    const std::int64_t tile_count = compute_max_tiles_per_block(schedule);
    if (tile_count < min_tile_count) best_schedule = schedule;
    min_tile_count = std::min(min_tile_count, tile_count);
  }
  return best_schedule;
}

}  // namespace plumbline::tiled
