// Appended to ../glsl/targets.glsl. Every invocation reads the sources directly from the storage buffer.

const int batch_size = 16;

void main() {
  load_targets();
  for (int begin = int(gl_WorkGroupID.y) * batch_size; begin < body_count;
       begin += int(gl_NumWorkGroups.y) * batch_size) {
    if (can_skip_index_checks(begin, batch_size)) {
      for (int k = 0; k < batch_size; ++k) add_source(bodies[begin + k]);
    } else {
      for (int j = begin; j < min(begin + batch_size, body_count); ++j)
        add_source_excluding_self(bodies[j], j);
    }
  }
  store_sums();
}
