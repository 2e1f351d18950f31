#include "properties/diagnosis/size_search.hpp"

#include <algorithm>
#include <bit>
#include <initializer_list>

#include "properties/inputs/body_counts.hpp"

namespace plumbline::properties::diagnostics {
namespace {

bool is_failing_size(DiagnosisContext& context, std::size_t body_count) {
  return context.is_failing(context.make_representative_problem(body_count));
}

/// Whether at least one of the sizes can be run, and none fails.
bool are_passing_sizes(DiagnosisContext& context, std::initializer_list<std::size_t> body_counts) {
  bool has_run = false;
  for (const std::size_t body_count : body_counts) {
    const auto experiment = context.run_experiment(context.make_representative_problem(body_count));
    if (experiment && experiment->has_failed()) return false;
    has_run = has_run || experiment;
  }
  return has_run;
}

/// A body count below the failing one that passes while the next one does not.
std::size_t bisect_passing_size(DiagnosisContext& context) {
  std::size_t passing_size = 0;
  for (std::size_t failing_size = context.get_failing_body_count(); failing_size - passing_size > 1;) {
    const std::size_t midpoint = (passing_size + failing_size) / 2;
    (context.is_passing(context.make_representative_problem(midpoint)) ? passing_size : failing_size) =
        midpoint;
  }
  return passing_size;
}

}  // namespace

std::optional<std::size_t> find_tile_size(DiagnosisContext& context) {
  // In a larger system a few wrong pairs stay within the error bound, so a pass would prove nothing.
  constexpr std::size_t max_body_count = 1100;
  constexpr std::size_t max_tile_size = 1024;
  const std::size_t body_count = context.get_failing_body_count();
  if (body_count > max_body_count || !is_failing_size(context, body_count)) return std::nullopt;
  for (const std::size_t tile_size : list_likely_tile_sizes()) {
    const std::size_t remainder = body_count % tile_size;
    if (remainder == 0 || tile_size % context.get_contract().n_multiple != 0 || tile_size > max_tile_size) {
      continue;
    }
    // Each runtime fault costs a restart, so only the most common tile sizes are tried.
    const bool is_common = std::has_single_bit(tile_size) || tile_size == 96 || tile_size == 192;
    if (context.get_failing_result().fault && !is_common) continue;
    const std::size_t multiple = body_count - remainder + tile_size;
    // The second condition excludes a kernel that fails at a single body count.
    if (are_passing_sizes(context, {multiple, multiple + tile_size, multiple + 2 * tile_size}) &&
        is_failing_size(context, multiple + remainder)) {
      return tile_size;
    }
  }
  return std::nullopt;
}

std::optional<std::size_t> find_min_passing_size(DiagnosisContext& context) {
  const std::size_t body_count = context.get_failing_body_count();
  if (body_count > 64) return std::nullopt;
  const std::size_t power_of_two = std::bit_ceil(body_count + 1);
  for (const std::size_t n_min : {body_count + 1, power_of_two, 4 * power_of_two}) {
    if (are_passing_sizes(context, {n_min, n_min + 1, n_min + 2, 2 * n_min + 3, 259})) return n_min;
  }
  return std::nullopt;
}

std::optional<std::size_t> find_max_passing_size(DiagnosisContext& context) {
  const std::size_t body_count = context.get_failing_body_count();
  const std::size_t previous_size = body_count - 1;
  // A wrong value can stay within the error bound, so bisection is reliable only for a runtime fault.
  const std::size_t estimate =
      context.get_failing_result().fault ? bisect_passing_size(context) : previous_size;
  for (const std::size_t n_max : {estimate, std::bit_floor(previous_size), previous_size / 1000 * 1000}) {
    if (n_max < 2 || !are_passing_sizes(context, {n_max}) || !is_failing_size(context, n_max + 1)) continue;
    return is_failing_size(context, body_count + 2) ? std::optional(n_max) : std::nullopt;
  }
  return std::nullopt;
}

std::size_t choose_pattern_body_count(const DiagnosisContext& context, std::optional<std::size_t> tile_size) {
  if (!tile_size) return context.get_domain().round_body_count(131);
  const std::size_t full_tile_count = std::max(128UZ, *tile_size) / *tile_size;
  return context.get_domain().round_body_count((full_tile_count + 1) * *tile_size - 1);
}

}  // namespace plumbline::properties::diagnostics
