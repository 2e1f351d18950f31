// A tiled kernel with a fused kick-drift step, as it might stand in a simulation code: it has templates, a
// __constant__ symbol and host code. Plumbline launches it by name and never calls the host code.
#include <cuda_runtime.h>

struct Constants {
  float g;
  float eps2;
};
__constant__ Constants constants;

template <int Tile>
__device__ float3 acceleration(const float4* bodies, int n, int i) {
  __shared__ float4 tile[Tile];
  const float4 self = bodies[min(i, n - 1)];
  float3 sum{};
  for (int first = 0; first < n; first += Tile) {
    const int j = first + threadIdx.x;
    if (j < n) tile[threadIdx.x] = bodies[j];
    __syncthreads();
    for (int k = 0; k < min(Tile, n - first); ++k) {
      const float4 other = tile[k];
      const float3 d{other.x - self.x, other.y - self.y, other.z - self.z};
      const float inverse = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z + constants.eps2);
      const float pull = first + k == i ? 0 : other.w * inverse * inverse * inverse;
      sum = {sum.x + pull * d.x, sum.y + pull * d.y, sum.z + pull * d.z};
    }
    __syncthreads();
  }
  return {constants.g * sum.x, constants.g * sum.y, constants.g * sum.z};
}

template <int Tile>
__global__ void advance(const float4* bodies, float4* moved, float3* velocities, int n, float dt) {
  const int i = blockIdx.x * Tile + threadIdx.x;
  const float3 a = acceleration<Tile>(bodies, n, i);
  if (i >= n) return;
  const float4 body = bodies[i];
  const float3 v{velocities[i].x + dt * a.x, velocities[i].y + dt * a.y, velocities[i].z + dt * a.z};
  velocities[i] = v;
  moved[i] = {body.x + dt * v.x, body.y + dt * v.y, body.z + dt * v.z, body.w};
}

void step(const float4* bodies, float4* moved, float3* velocities, int n, float dt) {
  constexpr int tile = 64;
  advance<tile><<<(n + tile - 1) / tile, tile>>>(bodies, moved, velocities, n, dt);
}
