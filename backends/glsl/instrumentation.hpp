#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "support/source/source_editor.hpp"
#include "support/source/token_sequence.hpp"

// Source transformations that wrap a shader's main() in a new one, which communicates with the host through
// an additional storage block.
namespace plumbline::backends::glsl {

constexpr const char* control_block_name = "PlumblineControl";

/// The start of the control block. An array of AccessEvent follows it.
struct ControlHeader {
  std::uint32_t probe_iteration_count = 2;  ///< In memory, so that the compiler cannot remove the probe loop.
  std::uint32_t loop_limit_reached = 0;
  std::uint32_t first_group =
      0;  ///< With race detection, only this range of groups runs. The first is logged.
  std::uint32_t last_group = 0;
  std::uint32_t event_count = 0;  ///< May exceed `log_capacity`; further events are dropped.
  std::uint32_t log_capacity = 0;
  std::array<std::uint32_t, 2> padding{};
};

/// One access to shared memory, or the exit of an invocation.
struct AccessEvent {
  static constexpr std::uint16_t exit_site_index = 0xFFFF;
  static constexpr std::uint32_t out_of_bounds_epoch = 0x80000000;

  std::uint16_t site_index = 0;
  std::uint16_t invocation = 0;
  std::uint32_t epoch =
      0;  ///< The number of barriers that the invocation has passed, or `out_of_bounds_epoch`.
  std::array<std::int32_t, 2> indices{};
};

/// llvmpipe silently terminates every loop once an invocation has run 65535 iterations in total. This appends
/// a loop of two iterations to the user's code to detect that. It also initializes uninitialized variables to
/// NaN.
std::string add_loop_probe(std::string_view source, const TokenSequence& tokens);

/// Adds the loop probe, barrier counting and group selection to the edits in `editor`. Those edits may call
/// `int plumbline_log_access(int site_index, int index, int array_length, int second_index)`, which returns
/// `index`.
std::string add_race_detection(SourceEditor editor, const TokenSequence& tokens);

}  // namespace plumbline::backends::glsl
