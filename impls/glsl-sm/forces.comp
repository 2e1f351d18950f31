// Appended to ../glsl/targets.glsl. The work group stages the sources in shared memory, one tile at a time.

// With the mass first, the operands of each subtraction are in different register banks on NVIDIA GPUs.
shared vec4 tile[GROUP_SIZE];

void main() {
  load_targets();
  for (int begin = int(gl_WorkGroupID.y) * GROUP_SIZE; begin < body_count;
       begin += int(gl_NumWorkGroups.y) * GROUP_SIZE) {
    tile[gl_LocalInvocationID.x] = bodies[begin + int(gl_LocalInvocationID.x)].wxyz;
    barrier();
    if (can_skip_index_checks(begin, GROUP_SIZE)) {
      for (int k = 0; k < GROUP_SIZE; ++k) add_source(tile[k].yzwx);
    } else {
      for (int k = 0; k < min(GROUP_SIZE, body_count - begin); ++k)
        add_source_excluding_self(tile[k].yzwx, begin + k);
    }
    barrier();
  }
  store_sums();
}
