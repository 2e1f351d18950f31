#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "golden/format.hpp"
#include "golden/token_reader.hpp"
#include "model/precision.hpp"
#include "oracle/domain.hpp"
#include "oracle/numbers/number_traits.hpp"
#include "support/errors.hpp"

namespace plumbline::golden {
namespace {

using oracle::DoubleDouble;

/// The length of the shortest line that describes a body: seven one-digit numbers, each followed by a space
/// or a line feed.
constexpr std::size_t min_body_line_bytes = 14;

DoubleDouble read_double_double(TokenReader& reader) {
  try {
    return oracle::NumberTraits<DoubleDouble>::parse_text(reader.read_token());
  } catch (const InputError& error) {
    reader.throw_parse_error(error.what());
  }
}

Vec3 read_vector(TokenReader& reader) {
  return {reader.read_double(), reader.read_double(), reader.read_double()};
}

Vector3<DoubleDouble> read_double_double_vector(TokenReader& reader) {
  return {read_double_double(reader), read_double_double(reader), read_double_double(reader)};
}

/// Reads a line that consists of `keyword` and a value.
template <class ReadValue>
auto read_entry(TokenReader& reader, std::string_view keyword, ReadValue read_value) {
  reader.expect_keyword(keyword);
  auto value = std::invoke(read_value, reader);
  reader.expect_line_end();
  return value;
}

Bodies read_bodies(TokenReader& reader) {
  const std::uint64_t body_count = read_entry(reader, "bodies", &TokenReader::read_unsigned);
  if (body_count > max_body_count || body_count > reader.count_remaining_bytes() / min_body_line_bytes) {
    reader.throw_parse_error(fmt::format("bodies = {} exceeds the size of the file or the limit of {}",
                                         body_count, max_body_count));
  }
  Bodies bodies(body_count);
  for (std::size_t i = 0; i < body_count; ++i) {
    const double mass = reader.read_double();
    bodies[i] = {read_vector(reader), read_vector(reader), mass};
    oracle::require_valid_body(i, bodies[i]);
    reader.expect_line_end();
  }
  return bodies;
}

std::vector<oracle::Force> read_forces(TokenReader& reader, std::size_t body_count) {
  reader.expect_keyword("forces");
  reader.expect_line_end();
  std::vector<oracle::Force> field(body_count);
  for (oracle::Force& force : field) {
    force = {read_double_double_vector(reader), read_double_double(reader)};
    reader.expect_line_end();
  }
  return field;
}

oracle::Invariants read_invariants(TokenReader& reader) {
  return {read_entry(reader, "energy", read_double_double),
          read_entry(reader, "momentum", read_double_double_vector),
          read_entry(reader, "angular-momentum", read_double_double_vector),
          read_entry(reader, "centre-of-mass", read_double_double_vector)};
}

std::vector<BasicBody<DoubleDouble>> read_state(TokenReader& reader, const Bodies& initial_bodies) {
  std::vector<BasicBody<DoubleDouble>> bodies = oracle::convert_bodies<DoubleDouble>(initial_bodies);
  for (BasicBody<DoubleDouble>& body : bodies) {
    body.position = read_double_double_vector(reader);
    body.velocity = read_double_double_vector(reader);
    reader.expect_line_end();
  }
  return bodies;
}

EnsembleSpread read_spread(TokenReader& reader) { return {reader.read_double(), reader.read_double()}; }

/// Reads the lines of a checkpoint that precede its state.
Checkpoint read_checkpoint_header(TokenReader& reader) {
  Checkpoint checkpoint{.step = reader.read_unsigned()};
  reader.expect_line_end();
  checkpoint.invariants = read_invariants(reader);
  if (reader.accept_keyword("spread")) {
    const EnsembleSpread f32_spread = read_entry(reader, get_enum_name(Precision::f32), read_spread);
    reader.expect_keyword("spread");
    checkpoint.spread = {f32_spread, read_entry(reader, get_enum_name(Precision::f64), read_spread)};
  }
  return checkpoint;
}

Trajectory read_trajectory(TokenReader& reader, const Bodies& initial_bodies) {
  const std::string_view scheme_name = reader.read_token();
  const std::optional<Scheme> scheme = parse_enum<Scheme>(scheme_name);
  if (!scheme) reader.throw_parse_error(fmt::format("unknown scheme '{:.60}'", scheme_name));
  Trajectory trajectory{*scheme, reader.read_double(), {}};
  reader.expect_line_end();
  while (reader.accept_keyword("checkpoint")) {
    Checkpoint checkpoint = read_checkpoint_header(reader);
    checkpoint.bodies = trajectory.checkpoints.empty() ? oracle::convert_bodies<DoubleDouble>(initial_bodies)
                                                       : read_state(reader, initial_bodies);
    trajectory.checkpoints.push_back(std::move(checkpoint));
  }
  if (trajectory.checkpoints.size() < 2) reader.throw_parse_error("expected a checkpoint after step 0");
  return trajectory;
}

ReferenceState read_reference_state(TokenReader& reader, const Bodies& initial_bodies) {
  ReferenceState state{.time = reader.read_double()};
  reader.expect_line_end();
  state.invariants = read_invariants(reader);
  state.bodies = read_state(reader, initial_bodies);
  return state;
}

/// Returns the lines before the checksum.
std::string_view verify_checksum(std::string_view text) {
  const std::string_view content = text.substr(0, text.rfind("\nchecksum ") + 1);
  if (content.empty())
    throw InputError("the final checksum line is missing; the file is truncated or edited");
  TokenReader reader(text.substr(content.size()));
  const std::string stored_line = std::string(reader.read_rest_of_line()) + '\n';
  reader.expect_line_end();
  if (stored_line != format_checksum_line(content) || !reader.is_at_end()) {
    throw InputError("the checksum does not match; the file is corrupt or edited");
  }
  return content;
}

}  // namespace

std::string format_checksum_line(std::string_view text) {
  if (text.contains('\r')) {
    std::string normalized(text);
    std::erase(normalized, '\r');
    return format_checksum_line(normalized);
  }
  return fmt::format("checksum {:016x}\n", XXH3_64bits(text.data(), text.size()));
}

Scenario parse_scenario(std::string_view text) {
  // The version is checked first, because a later version may use another checksum.
  TokenReader(text).expect_header(file_magic, format_version);
  TokenReader reader(verify_checksum(text));
  reader.expect_header(file_magic, format_version);
  Scenario scenario;
  scenario.name = read_entry(reader, "name", &TokenReader::read_token);
  scenario.description = read_entry(reader, "about", &TokenReader::read_rest_of_line);
  scenario.law.g = read_entry(reader, "G", &TokenReader::read_double);
  scenario.law.eps2 = read_entry(reader, "eps2", &TokenReader::read_double);
  oracle::require_valid_law(scenario.law);
  scenario.bodies = read_bodies(reader);
  scenario.forces = read_forces(reader, scenario.bodies.size());
  while (reader.accept_keyword("trajectory"))
    scenario.trajectories.push_back(read_trajectory(reader, scenario.bodies));
  while (reader.accept_keyword("true-state")) {
    scenario.reference_states.push_back(read_reference_state(reader, scenario.bodies));
  }
  reader.expect_line_end();
  validate_config(extract_config(scenario));
  return scenario;
}

}  // namespace plumbline::golden
