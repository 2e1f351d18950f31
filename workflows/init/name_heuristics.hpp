#pragma once

#include <string>
#include <string_view>
#include <vector>

// Inference of a variable's meaning from its name. The results are names in manifest expressions.
namespace plumbline::workflows {

/// What a generated manifest contains in place of a value that could not be inferred.
constexpr const char* placeholder_value = "?";

/// Returns "n", "G", "eps", "eps2", "dt", "damping" or `placeholder_value`.
std::string infer_parameter_quantity(std::string_view name);

/// The per-body quantities in an array or struct member, such as x, y and z for "positions", or vy for
/// "vel_y". Empty if the name is not recognized.
std::vector<std::string> infer_body_quantities(std::string_view name);

/// True for names such as BLOCK_SIZE.
bool is_group_size_name(std::string_view name);

/// True for names such as new_positions and dst.
bool is_output_name(std::string_view name);

}  // namespace plumbline::workflows
