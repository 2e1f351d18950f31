#version 430 core
// Adds the slices' partial sums in a fixed order, then applies a kick and a drift. Positions are updated in
// place, because no force shader runs concurrently.

layout(local_size_x = 32) in;

layout(std430, binding = 0) buffer Bodies { vec4 bodies[]; };
layout(std430, binding = 1) readonly buffer PartialSums { vec4 partial_sums[]; };
layout(std430, binding = 2) buffer Velocities { vec4 velocities[]; };

uniform int body_count;
uniform int padded_count;
uniform int slice_count;
uniform float g;
uniform float dt;

// At small N this shader is latency-bound, so it issues its loads in batches.
const int batch_size = 16;

void main() {
  int i = int(gl_GlobalInvocationID.x);
  if (i >= body_count) return;
  vec3 sum = vec3(0.0);
  int slice = 0;
  for (; slice + batch_size <= slice_count; slice += batch_size) {
    for (int k = 0; k < batch_size; ++k) sum += partial_sums[(slice + k) * padded_count + i].xyz;
  }
  for (; slice < slice_count; ++slice) sum += partial_sums[slice * padded_count + i].xyz;
  vec3 velocity = velocities[i].xyz + dt * (g * sum);
  velocities[i].xyz = velocity;
  bodies[i].xyz += dt * velocity;
}
