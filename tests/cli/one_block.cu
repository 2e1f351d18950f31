// One block for all bodies, which CUDA cannot launch above N = 1024.
__global__ void forces(const float4* b, float4* a, int n, float G, float eps2) {
  const int i = threadIdx.x;
  float ax = 0, ay = 0, az = 0;
  for (int j = 0; j < n; ++j) {
    if (j == i) continue;
    const float dx = b[j].x - b[i].x, dy = b[j].y - b[i].y, dz = b[j].z - b[i].z;
    const float r = rsqrtf(dx * dx + dy * dy + dz * dz + eps2), w = b[j].w * r * r * r;
    ax += w * dx, ay += w * dy, az += w * dz;
  }
  a[i] = make_float4(G * ax, G * ay, G * az, 0);
}
