#include "backends/glsl/instrumentation.hpp"

#include "backends/device/uninitialized_variables.hpp"

namespace plumbline::backends::glsl {
namespace {

// Every identifier in the inserted code has a prefix, because the user's macros apply to it.
constexpr std::string_view common_code = R"(
layout(std430) buffer PlumblineControl {
  uint plumbline_probe_iteration_count, plumbline_loop_limit_reached, plumbline_first_group, plumbline_last_group;
  uint plumbline_event_count, plumbline_log_capacity;
  uvec4 plumbline_log[];
};
void plumbline_probe_loop_limit() {
  uint plumbline_iteration_count = 0u;
  while (plumbline_iteration_count < plumbline_probe_iteration_count) ++plumbline_iteration_count;
  if (plumbline_iteration_count != plumbline_probe_iteration_count) plumbline_loop_limit_reached = 1u;
}
)";

constexpr std::string_view loop_probe_main = R"(
void main() {
  plumbline_main();
  plumbline_probe_loop_limit();
}
)";

constexpr std::string_view race_detection_prototypes =
    "int plumbline_log_access(int, int, int, int); void plumbline_barrier(); ";

constexpr std::string_view race_detection_main = R"(
uint plumbline_epoch = 0u;
bool plumbline_is_logging = false;
void plumbline_barrier() {
  barrier();
  ++plumbline_epoch;
}
int plumbline_log_access(int plumbline_site, int plumbline_index, int plumbline_length, int plumbline_second_index) {
  if (plumbline_is_logging) {
    uint plumbline_event_index = atomicAdd(plumbline_event_count, 1u);
    bool plumbline_in_bounds = plumbline_index >= 0 && plumbline_index < plumbline_length;
    if (plumbline_event_index < plumbline_log_capacity) {
      plumbline_log[plumbline_event_index] = uvec4(uint(plumbline_site) | (gl_LocalInvocationIndex << 16),
          plumbline_in_bounds ? plumbline_epoch : 0x80000000u, plumbline_index, plumbline_second_index);
    }
  }
  return plumbline_index;
}
void main() {
  uint plumbline_group = gl_WorkGroupID[0] + gl_NumWorkGroups[0] * (gl_WorkGroupID[1] + gl_NumWorkGroups[1] * gl_WorkGroupID[2]);
  if (plumbline_group >= plumbline_first_group && plumbline_group <= plumbline_last_group) {
    plumbline_is_logging = plumbline_group == plumbline_first_group && plumbline_log_capacity != 0u;
    plumbline_main();
    plumbline_log_access(0xFFFF, 0, 1, 0);
    plumbline_probe_loop_limit();
  }
}
)";

/// Adds the prefix `plumbline_` to the definition and all calls of a function.
void rename_function(const TokenSequence& tokens, std::string_view name, SourceEditor& editor) {
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index] == name && tokens[index + 1] == "(") editor.insert_before(tokens[index], "plumbline_");
  }
}

/// Inserts `text` after the leading directives, because `#extension` must precede all declarations, but
/// outside any `#if`.
void insert_before_declarations(const TokenSequence& tokens, std::string_view text, SourceEditor& editor) {
  std::size_t outermost_if_index = 0;
  std::size_t if_depth = 0;
  std::size_t index = 0;
  for (; index + 1 < tokens.size() && tokens.get_token(index).in_directive; ++index) {
    if (tokens[index] != "#") continue;
    if (tokens[index + 1].starts_with("if") && if_depth++ == 0) outermost_if_index = index;
    if (tokens[index + 1] == "endif" && if_depth > 0) --if_depth;
  }
  if (if_depth == 0) {
    editor.insert_before(tokens[index], text);
  } else {
    editor.insert_before(tokens[outermost_if_index], std::string(text) + "\n");
  }
}

}  // namespace

std::string add_loop_probe(std::string_view source, const TokenSequence& tokens) {
  SourceEditor editor(source);
  device::poison_uninitialized_variables(tokens, "{}(uintBitsToFloat(0x7FC00000u))", editor);
  rename_function(tokens, "main", editor);
  return editor.apply_edits().append(common_code).append(loop_probe_main);
}

std::string add_race_detection(SourceEditor editor, const TokenSequence& tokens) {
  insert_before_declarations(tokens, race_detection_prototypes, editor);
  rename_function(tokens, "main", editor);
  rename_function(tokens, "barrier", editor);
  return editor.apply_edits().append(common_code).append(race_detection_main);
}

}  // namespace plumbline::backends::glsl
