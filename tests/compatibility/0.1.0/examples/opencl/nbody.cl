// Direct summation, one work item per body. Each group brings the sources through local memory a tile at a time.
__kernel void forces(__global const float4* bodies, __global float4* field, int n, float G, float eps2,
                     __local float4* tile) {
  const int i = get_global_id(0);
  const int lane = get_local_id(0);
  const int tile_size = get_local_size(0);
  const float3 here = bodies[min(i, n - 1)].xyz;

  float4 sum = 0.0f;
  for (int first = 0; first < n; first += tile_size) {
    if (first + lane < n) tile[lane] = bodies[first + lane];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < min(tile_size, n - first); ++j) {
      if (first + j == i) continue;
      const float3 d = tile[j].xyz - here;
      const float inverse = rsqrt(dot(d, d) + eps2);
      const float term = tile[j].w * inverse;
      sum += (float4)(term * inverse * inverse * d, -term);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (i < n) field[i] = G * sum;
}
