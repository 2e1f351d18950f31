#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "oracle/certification.hpp"
#include "oracle/multiprecision/multiprecision.hpp"
#include "support/errors.hpp"
#include "workflows/oracle/table_output.hpp"
#include "workflows/oracle/table_request.hpp"

namespace plumbline::oracle {
namespace {

/// Up to this body count, even the whole field takes only seconds in multiprecision, so rows are refined
/// without a requested digit count.
constexpr std::size_t max_default_refinement_body_count = 1024;

/// Extra working digits for the perturbation, the error bound and cancellation.
constexpr int guard_digit_count = 16;

/// Per thread, between two progress reports.
template <class Number>
constexpr std::size_t targets_per_chunk = std::is_same_v<Number, DoubleDouble> ? 1024 : 16;

/// Each chunk makes one pass over all bodies, so chunks grow as the fraction of massive bodies shrinks.
template <class Number, class ComputeChunk>
std::vector<BasicForce<Number>> compute_in_chunks(const Bodies& bodies, std::span<const std::size_t> targets,
                                                  const ProgressCallback& report_progress,
                                                  const ComputeChunk& compute_chunk) {
  const std::size_t source_count =
      std::ranges::count_if(bodies, [](const Body& body) { return body.mass != 0; });
  const std::size_t chunk_size =
      targets_per_chunk<Number> * get_thread_limit() * ((bodies.size() + 1) / (source_count + 1));
  std::vector<BasicForce<Number>> field;
  field.reserve(targets.size());
  while (field.size() < targets.size()) {
    const auto chunk = targets.subspan(field.size(), std::min(chunk_size, targets.size() - field.size()));
    field.append_range(compute_chunk(chunk) | std::views::as_rvalue);
    if (report_progress)
      report_progress(static_cast<double>(field.size()) / static_cast<double>(targets.size()));
  }
  return field;
}

struct Row {
  std::string text;
  int certified_digit_count = 0;  ///< CertifiedForce::digit_count.
  /// The minimum over the nonzero values. A zero most likely cancels at any precision.
  int min_printed_digit_count = 0;
};

Row make_row(const CertifiedForce& force) {
  const auto& [ax, ay, az, potential] = force.values;
  Row row{fmt::format("{},{},{},{}", ax, ay, az, potential), force.digit_count, force.digit_count};
  for (const std::string& value : force.values) {
    if (value != "0")
      row.min_printed_digit_count = std::min(row.min_printed_digit_count, count_significant_digits(value));
  }
  return row;
}

/// The field at a set of targets. If the inputs are decimal text, a second field for perturbed inputs
/// estimates the effect of rounding them.
template <class Number>
class FieldResult {
 public:
  FieldResult(const TableRequest& request, std::span<const std::size_t> targets)
      : frame_{make_requested_system<Number>(request), {}} {
    const bool has_decimal_inputs =
        !request.snapshot.exact_bodies.empty() || !request.g.text.empty() || !request.eps.text.empty();
    if constexpr (std::is_same_v<Number, DoubleDouble>) {
      if (!has_decimal_inputs) {
        const Bodies& bodies = request.snapshot.bodies;
        frame_.field =
            request.compute_field
                ? request.compute_field(bodies, frame_.system.law, request.report_progress)
                : compute_forces_with_progress(bodies, frame_.system.law, targets, request.report_progress);
        return;
      }
    }
    evaluate_frame(frame_, targets, request);
    if (!has_decimal_inputs) return;
    perturbed_frame_ = {frame_.system, {}};
    make_certification_perturbation<Number>().perturb_inputs(perturbed_frame_->system);
    evaluate_frame(*perturbed_frame_, targets, request);
  }

  std::vector<Row> format_rows(int max_digit_count) const {
    std::vector<Row> rows(frame_.field.size());
    NumberTraits<Number>::run_tasks(rows.size(), [&](std::size_t k) {
      rows[k] = make_row(certify_force(frame_.field[k], get_perturbed_frame().field[k],
                                       frame_.system.bodies.size(), max_digit_count));
    });
    return rows;
  }

  /// Requires that every body is a target.
  BasicInvariants<std::string> format_invariants(int max_digit_count) const {
    return certify_invariants(frame_, get_perturbed_frame(), max_digit_count);
  }

 private:
  static void evaluate_frame(Frame<Number>& frame, std::span<const std::size_t> targets,
                             const TableRequest& request) {
    frame.field = compute_in_chunks<Number>(request.snapshot.bodies, targets, request.report_progress,
                                            [&](auto chunk) { return compute_forces(frame.system, chunk); });
  }

  const Frame<Number>& get_perturbed_frame() const { return perturbed_frame_ ? *perturbed_frame_ : frame_; }

  Frame<Number> frame_;
  std::optional<Frame<Number>> perturbed_frame_;
};

/// Recomputes in multiprecision the rows in which cancellation left a value with fewer than `digit_count`
/// digits.
void refine_rows(const TableRequest& request, int digit_count, std::vector<Row>& rows) {
  std::vector<std::size_t> targets;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].min_printed_digit_count < digit_count) targets.push_back(i);
  }
  if (targets.empty()) return;
  const int max_digit_count = NumberTraits<DoubleDouble>::get_max_digit_count();
  const ScopedPrecision precision(2 * max_digit_count + guard_digit_count);
  std::vector<Row> refined_rows = FieldResult<Multiprecision>(request, targets).format_rows(max_digit_count);
  for (std::size_t k = 0; k < targets.size(); ++k) rows[targets[k]] = std::move(refined_rows[k]);
}

int find_min_digit_count(const std::vector<Row>& rows) {
  return std::ranges::min_element(rows, {}, &Row::certified_digit_count)->certified_digit_count;
}

CsvTable make_table(std::vector<Row> rows, const BasicInvariants<std::string>& invariants) {
  CsvTable table{.header = "ax,ay,az,potential"};
  table.comments = {fmt::format("the field at {} bodies", rows.size()),
                    fmt::format("certified digits: {} (a value whose terms cancel is printed with fewer)",
                                find_min_digit_count(rows))};
  append_invariant_comments(invariants, table);
  table.rows.reserve(rows.size());
  for (Row& row : rows) table.rows.push_back(std::move(row.text));
  return table;
}

}  // namespace

std::vector<Force> compute_forces_with_progress(const Bodies& bodies, const BasicForceLaw<DoubleDouble>& law,
                                                std::span<const std::size_t> targets,
                                                const ProgressCallback& report_progress) {
  return compute_in_chunks<DoubleDouble>(bodies, targets, report_progress, [&](auto chunk) {
    return compute_forces_with_precise_law(bodies, law, chunk);
  });
}

CsvTable compute_force_table(const TableRequest& request) {
  const std::optional<int> digit_count = get_requested_digit_count(request);
  const std::vector<std::size_t> targets = make_index_range(0, request.snapshot.bodies.size());
  if (targets.empty()) throw InputError("the snapshot has no bodies");
  if (digit_count.value_or(0) <= default_digit_count) {
    const int max_digit_count = NumberTraits<DoubleDouble>::get_max_digit_count();
    const FieldResult<DoubleDouble> result(request, targets);
    std::vector<Row> rows = result.format_rows(max_digit_count);
    if (digit_count || targets.size() <= max_default_refinement_body_count) {
      refine_rows(request, digit_count.value_or(default_digit_count), rows);
    }
    return make_table(std::move(rows), result.format_invariants(max_digit_count));
  }
  // A second iteration is needed only if rounding the decimal inputs affects a very close pair of bodies.
  const int printed_digit_count = get_printed_digit_count(*digit_count);
  for (int working_digit_count = *digit_count + guard_digit_count;; working_digit_count *= 2) {
    const ScopedPrecision precision(working_digit_count);
    const FieldResult<Multiprecision> result(request, targets);
    std::vector<Row> rows = result.format_rows(printed_digit_count);
    if (find_min_digit_count(rows) >= *digit_count || working_digit_count > 2 * max_requested_digit_count) {
      return make_table(std::move(rows), result.format_invariants(printed_digit_count));
    }
  }
}

}  // namespace plumbline::oracle
