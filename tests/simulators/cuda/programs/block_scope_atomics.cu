// BUG: four blocks add to each body's sum, with atomics that are atomic only within a block.
__global__ void forces(const float4* bodies, float* out, int n, float g, float eps2) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float3 a{};
  for (int j = blockIdx.y; j < n; j += gridDim.y) {
    if (j == i) continue;
    const float dx = bodies[j].x - bodies[i].x, dy = bodies[j].y - bodies[i].y,
                dz = bodies[j].z - bodies[i].z;
    const float r = rsqrtf(dx * dx + dy * dy + dz * dz + eps2), w = bodies[j].w * r * r * r;
    a.x += w * dx, a.y += w * dy, a.z += w * dz;
  }
  atomicAdd_block(out + 3 * i, g * a.x);
  atomicAdd_block(out + 3 * i + 1, g * a.y);
  atomicAdd_block(out + 3 * i + 2, g * a.z);
}
