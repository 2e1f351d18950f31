#version 430
// One kick-drift step, one invocation per body. Each group brings the sources through shared memory a tile at a time.
layout(local_size_x = TILE) in;

layout(std430, binding = 0) readonly buffer Bodies { vec4 bodies[]; };
layout(std430, binding = 1) writeonly buffer NewBodies { vec4 new_bodies[]; };
layout(std430, binding = 2) buffer Velocities { vec4 velocities[]; };
uniform int n;
uniform float G, eps2, dt;

shared vec4 tile[TILE];

void main() {
  int i = int(gl_GlobalInvocationID.x);
  int lane = int(gl_LocalInvocationID.x);
  vec4 body = bodies[min(i, n - 1)];

  vec3 sum = vec3(0);
  for (int first = 0; first < n; first += TILE) {
    if (first + lane < n) tile[lane] = bodies[first + lane];
    barrier();
    for (int j = 0; j < min(TILE, n - first); ++j) {
      vec4 other = tile[j];
      vec3 d = other.xyz - body.xyz;
      float inverse = first + j == i ? 0.0 : inversesqrt(dot(d, d) + eps2);
      sum += other.w * inverse * inverse * inverse * d;
    }
    barrier();
  }
  if (i >= n) return;
  velocities[i].xyz += dt * (G * sum);
  new_bodies[i] = vec4(body.xyz + dt * velocities[i].xyz, body.w);
}
