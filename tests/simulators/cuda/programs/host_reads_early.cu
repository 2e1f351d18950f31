#include <cuda_runtime.h>
#include <plumbline/kernel.h>

#include <algorithm>

constexpr int block = 128;

__global__ void forces(const float4* bodies, float4* out, int n, float G, float eps2) {
  __shared__ float4 tile[block];
  const int i = blockIdx.x * block + threadIdx.x;
  const float4 self = bodies[min(i, n - 1)];
  float ax = 0, ay = 0, az = 0;
  for (int base = 0; base < n; base += block) {
    if (base + threadIdx.x < n) tile[threadIdx.x] = bodies[base + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < min(block, n - base); ++k) {
      const float dx = tile[k].x - self.x, dy = tile[k].y - self.y, dz = tile[k].z - self.z;
      const float inv = base + k == i ? 0.0f : rsqrtf(dx * dx + dy * dy + dz * dz + eps2);
      const float s = tile[k].w * inv * inv * inv;
      ax += s * dx, ay += s * dy, az += s * dz;
    }
    __syncthreads();
  }
  if (i < n) out[i] = make_float4(G * ax, G * ay, G * az, 0);
}

int plumbline_forces(const plumbline_problem* p, plumbline_field* f) {
  const int n = p->n;
  if (n == 0) return 0;
  const size_t bytes = n * sizeof(float4);
  float4 *staged, *result, *bodies, *out;
  cudaMallocHost(&staged, bytes), cudaMallocHost(&result, bytes);
  cudaMalloc(&bodies, bytes), cudaMalloc(&out, bytes);
  for (int i = 0; i < n; ++i)
    staged[i] = make_float4(p->position[3 * i], p->position[3 * i + 1], p->position[3 * i + 2], p->mass[i]);
  cudaStream_t copy, compute;
  cudaStreamCreateWithFlags(&copy, cudaStreamNonBlocking),
      cudaStreamCreateWithFlags(&compute, cudaStreamNonBlocking);
  cudaMemcpyAsync(bodies, staged, bytes, cudaMemcpyHostToDevice, copy);
  cudaStreamSynchronize(copy);
  const int blocks = (n + block - 1) / block;
  forces<<<blocks, block, 0, compute>>>(bodies, out, n, p->G, p->eps2);
  cudaMemcpyAsync(result, out, bytes, cudaMemcpyDeviceToHost, compute);
  for (int i = 0; i < n; ++i)
    f->acceleration[3 * i] = result[i].x, f->acceleration[3 * i + 1] = result[i].y,
                        f->acceleration[3 * i + 2] = result[i].z;
  cudaStreamDestroy(copy), cudaStreamDestroy(compute);
  cudaFree(bodies), cudaFree(out), cudaFreeHost(staged), cudaFreeHost(result);
  return cudaGetLastError() != cudaSuccess;
}
