#version 430 core
// Code common to both force shaders. An invocation holds TARGET_COUNT bodies, with a stride of GROUP_SIZE,
// and sums one slice of the sources; kick_drift.comp adds the slices. The manifest defines both macros and
// pads the body buffer to a multiple of their product.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Bodies { vec4 bodies[]; };  // x, y, z, m
layout(std430, binding = 1) writeonly buffer PartialSums { vec4 partial_sums[]; };

uniform int body_count;
uniform float eps2;

const int row_size = GROUP_SIZE * TARGET_COUNT;

vec3 positions[TARGET_COUNT];
vec3 sums[TARGET_COUNT];

int get_target_index(int t) {
  return int(gl_WorkGroupID.x) * row_size + t * GROUP_SIZE + int(gl_LocalInvocationID.x);
}

void load_targets() {
  for (int t = 0; t < TARGET_COUNT; ++t) {
    positions[t] = bodies[get_target_index(t)].xyz;
    sums[t] = vec3(0.0);
  }
}

// An inactive pair may be a self pair with r = 0, so its factor is replaced by 0, not multiplied.
void add_pair(int t, vec4 source, bool is_active) {
  vec3 offset = source.xyz - positions[t];
  float inverse_r = inversesqrt(offset.z * offset.z + (offset.y * offset.y + (offset.x * offset.x + eps2)));
  float mass_over_r3 = (source.w * inverse_r) * (inverse_r * inverse_r);
  sums[t] += (is_active ? mass_over_r3 : 0.0) * offset;
}

void add_source(vec4 source) {
  for (int t = 0; t < TARGET_COUNT; ++t) add_pair(t, source, true);
}

void add_source_excluding_self(vec4 source, int j) {
  for (int t = 0; t < TARGET_COUNT; ++t) add_pair(t, source, j != get_target_index(t));
}

// True if the sources [begin, begin + source_count) contain neither padding nor a target of this work group.
bool can_skip_index_checks(int begin, int source_count) {
  return begin / row_size != int(gl_WorkGroupID.x) && begin + source_count <= body_count;
}

void store_sums() {
  int slice_offset = int(gl_WorkGroupID.y * gl_NumWorkGroups.x) * row_size;
  for (int t = 0; t < TARGET_COUNT; ++t)
    partial_sums[slice_offset + get_target_index(t)] = vec4(sums[t], 0.0);
}
