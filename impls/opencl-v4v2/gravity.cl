// Direct summation in float8 vectors of four targets by two sources. Lanes 0 to 3 use the first source and
// lanes 4 to 7 the second. The sources are partitioned into slices so that a small problem still occupies a
// GPU; sum_slices adds the slices in a fixed order.
//
// The manifest defines GROUP_SIZE (work-items per group), BATCH_SIZE (sources per execution of the inner
// loop) and UNROLL_FACTOR. Buffers are padded to a multiple of 4 * GROUP_SIZE, which BATCH_SIZE must divide.

typedef struct {
  float8 x, y, z;
} Positions;

typedef struct {
  float8 x, y, z, potential;
} Sums;

float8 repeat_targets(float a, float b, float c, float d) { return (float8)(a, b, c, d, a, b, c, d); }
float8 broadcast_sources(float first, float second) { return (float8)((float4)(first), (float4)(second)); }

// Sources are (m, x, y, z) and targets are (x, y, z, _), which on NVIDIA GPUs puts the operands of each
// subtraction in different register banks. An inactive lane may hold NaN, so it is replaced by 0, not
// multiplied.
static inline void add_two_sources(Sums* sums, const Positions* targets, float4 first, float4 second,
                                   float eps2, int8 active_mask) {
  const float8 dx = broadcast_sources(first.s1, second.s1) - targets->x;
  const float8 dy = broadcast_sources(first.s2, second.s2) - targets->y;
  const float8 dz = broadcast_sources(first.s3, second.s3) - targets->z;
  const float8 inverse_r = select((float8)(0.0f), rsqrt(dz * dz + (dy * dy + (dx * dx + eps2))), active_mask);
  const float8 mass_over_r = broadcast_sources(first.s0, second.s0) * inverse_r;
  const float8 mass_over_r3 = mass_over_r * (inverse_r * inverse_r);
  sums->x += mass_over_r3 * dx;
  sums->y += mass_over_r3 * dy;
  sums->z += mass_over_r3 * dz;
  sums->potential -= mass_over_r;
}

// Dimension 1 is the slice index. `partial_sums` holds four arrays per slice: x, y, z and the potential.
__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void sum_pairs(
    __global const float4* restrict targets, __global const float4* restrict sources,
    __global float4* restrict partial_sums, int body_count, float eps2) {
  const int item = get_global_id(0);
  const float4 a = targets[4 * item], b = targets[4 * item + 1];
  const float4 c = targets[4 * item + 2], d = targets[4 * item + 3];
  const Positions positions = {repeat_targets(a.x, b.x, c.x, d.x), repeat_targets(a.y, b.y, c.y, d.y),
                               repeat_targets(a.z, b.z, c.z, d.z)};
  Sums sums = {(float8)(0.0f), (float8)(0.0f), (float8)(0.0f), (float8)(0.0f)};

  for (int begin = get_global_id(1) * BATCH_SIZE; begin < body_count;
       begin += get_global_size(1) * BATCH_SIZE) {
    // Index checks are needed only for batches that contain this work-group's targets or padding.
    if (begin / (4 * GROUP_SIZE) != (int)get_group_id(0) && begin + BATCH_SIZE <= body_count) {
#pragma unroll UNROLL_FACTOR
      for (int k = 0; k < BATCH_SIZE; k += 2) {
        add_two_sources(&sums, &positions, (sources + begin)[k], (sources + begin)[k + 1], eps2, (int8)(-1));
      }
    } else {
      const int8 i = 4 * item + (int8)(0, 1, 2, 3, 0, 1, 2, 3);
      for (int first = begin; first < min(begin + BATCH_SIZE, body_count); first += 2) {
        const int8 j = first + (int8)(0, 0, 0, 0, 1, 1, 1, 1);
        add_two_sources(&sums, &positions, sources[first], sources[first + 1], eps2,
                        (j != i) & (j < body_count));
      }
    }
  }

  const size_t stride = get_global_size(0);
  __global float4* const output = partial_sums + 4 * stride * get_global_id(1) + item;
  output[0] = sums.x.lo + sums.x.hi;
  output[stride] = sums.y.lo + sums.y.hi;
  output[2 * stride] = sums.z.lo + sums.z.hi;
  output[3 * stride] = sums.potential.lo + sums.potential.hi;
}

// One work-item per element of `field`, which is a structure of four arrays.
__kernel void sum_slices(__global const float* restrict partial_sums, __global float* restrict field,
                         int slice_count, float g) {
  const size_t index = get_global_id(0);
  float sum = 0.0f;
  for (int slice = 0; slice < slice_count; ++slice) sum += partial_sums[slice * get_global_size(0) + index];
  field[index] = g * sum;
}
