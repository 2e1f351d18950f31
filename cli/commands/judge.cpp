#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cli/arguments/snapshot_arguments.hpp"
#include "cli/parser/command.hpp"
#include "support/errors.hpp"
#include "workflows/validate/stored_results.hpp"
#include "workflows/validate/validation_text.hpp"

namespace plumbline::cli {
namespace {

template <class Enum>
std::vector<std::string> list_enum_choices() {
  const auto names = list_enum_names(Enum{});
  return {names.begin(), names.end()};
}

/// Parses a list such as "1=0.08,5=0.2".
std::map<double, double> parse_eps_by_type(const std::string& list) {
  std::map<double, double> eps_by_type;
  for (const std::string& item : split_comma_list(list)) {
    const std::size_t separator_index = std::min(item.find_first_of("=:"), item.size());
    const std::optional<Decimal> type = parse_decimal(item.substr(0, separator_index));
    const std::optional<Decimal> eps = parse_decimal(item.substr(std::min(separator_index + 1, item.size())));
    if (!type || !eps || eps->value < 0 || !eps_by_type.emplace(type->value, eps->value).second) {
      throw InputError(fmt::format(
          "--eps-by-type contains '{}'; expected each type once, with a length >= 0, as in 1=0.08,5=0.2",
          item));
    }
  }
  return eps_by_type;
}

class JudgeCommand : public Command {
 public:
  std::vector<Argument> list_arguments() override {
    properties::ErrorThresholds& thresholds = options_.validation.thresholds;
    std::vector<Argument> argument_list{
        {"SNAPSHOT", &snapshot_path_, "The bodies, in any snapshot format", true},
        {"--results", &results_path_,
         "A table of ax, ay, az and optionally potential (default: the values stored in the snapshot)"},
        {"--result-columns", &result_columns_, "Names of the results' columns, such as _,ax,ay,az"},
        {"--precision", &precision_, "The program's arithmetic; required unless a threshold is given", false,
         list_enum_choices<Precision>()},
        {"--rsqrt-ulps", &options_.rsqrt_ulps,
         "The maximum error of the program's reciprocal square root (default 2)"},
        {"--max-median", &thresholds.median,
         "For an approximate method: the threshold for the median of |da|/|a|"},
        {"--max-p99", &thresholds.p99, "The threshold for the 99th percentile of |da|/|a|"},
        {"--max-error", &thresholds.max, "The threshold for the maximum of |da|/|a|"}};
    snapshot_arguments_.append_arguments(argument_list);
    argument_list.insert(
        argument_list.end(),
        {{"--eps-by-type", &eps_by_type_, "A softening length for each body type, such as 1=0.08,5=0.2"},
         {"--softening", &softening_, "The softening law (default: the file's law, or plummer)", false,
          list_enum_choices<SofteningLaw>()},
         {"--pair-eps", &pair_rule_, "How the lengths of two bodies combine (default max)", false,
          list_enum_choices<oracle::PairRule>()},
         {"--targets", &target_count_,
          "The number of bodies to validate (default: all up to 32768, at least 1000 above)"},
         {"--seed", &options_.validation.seed, "The seed for sampling the targets"}});
    return argument_list;
  }

  ExitStatus run() override {
    require_consistent_flags();
    options_.precision = *parse_enum<Precision>(precision_.value_or("f64"));
    options_.validation.target_count = target_count_;
    Snapshot snapshot = workflows::load_stored_results(
        {snapshot_path_, snapshot_arguments_.get_snapshot_options(), results_path_,
         split_comma_list(result_columns_), eps_by_type_.transform(parse_eps_by_type)});
    const LawConstants constants = snapshot_arguments_.resolve_constants(snapshot);
    const oracle::SoftenedLaw law =
        workflows::select_force_law(snapshot, {.g = constants.g.number.value,
                                               .eps = constants.eps.number.value,
                                               .overrides_body_eps = snapshot_arguments_.has_eps(),
                                               .softening = softening_.and_then(parse_enum<SofteningLaw>),
                                               .pair_rule = *parse_enum<oracle::PairRule>(pair_rule_)});
    const std::size_t body_count = snapshot.bodies.size();
    const std::string header = fmt::format(
        "snapshot:   {} ({}, {} bodies)\nresults:    {}\nlaw:        {}\n", snapshot_path_, snapshot.format,
        body_count, results_path_.value_or("stored in the snapshot"), format_law(law, constants, snapshot));

    const properties::ValidationReport report =
        workflows::validate_stored_results(std::move(snapshot), law, options_);

    fmt::print("{}{}", header,
               workflows::format_validation_report(report, body_count, options_.validation.seed));
    if (report.verdict == properties::Verdict::uninformative) return ExitStatus::nothing_checked;
    return report.verdict == properties::Verdict::pass ? ExitStatus::success : ExitStatus::failure;
  }

 private:
  void require_consistent_flags() const {
    if (!precision_ && !options_.validation.thresholds.is_any_set()) {
      throw InputError(
          "specify --precision f32 or f64 for a direct sum, or a threshold such as --max-p99 for an "
          "approximate method");
    }
    if (eps_by_type_ && snapshot_arguments_.has_eps())
      throw InputError("--eps cannot be combined with --eps-by-type");
    if (!results_path_ && !result_columns_.empty()) throw InputError("--result-columns requires --results");
  }

  /// The law, with the origin of each parameter.
  std::string format_law(const oracle::SoftenedLaw& law, const LawConstants& constants,
                         const Snapshot& snapshot) const {
    std::string text = constants.format_constants();
    if (!law.eps_factors.empty()) {
      const auto [min_eps, max_eps] = std::ranges::minmax(law.eps_factors);
      text = fmt::format("{}, eps = {:g} to {:g} ({}; {} of each pair)", constants.g.format_with_origin(),
                         min_eps, max_eps,
                         format_origin(eps_by_type_ ? ValueOrigin::flag : ValueOrigin::file, "--eps-by-type"),
                         law.pair_rule);
    }
    if (law.eps == 0) return text;
    const ValueOrigin origin = softening_               ? ValueOrigin::flag
                               : snapshot.softening_law ? ValueOrigin::file
                                                        : ValueOrigin::default_value;
    return fmt::format("{}, {} softening ({})", text,
                       law.softening == SofteningLaw::spline ? "cubic-spline" : "Plummer",
                       format_origin(origin, "--softening"));
  }

  std::string snapshot_path_;
  std::optional<std::string> results_path_, precision_, eps_by_type_, softening_;
  std::string result_columns_;
  std::string pair_rule_ = "max";
  std::optional<std::uint64_t> target_count_;
  workflows::StoredResultsOptions options_;
  SnapshotArguments snapshot_arguments_;
};

const bool is_registered =
    register_command({"judge",
                      "Validate the accelerations that any program has written",
                      {"plumbline judge bodies.csv --results forces.csv --precision f64 --eps 0.05",
                       "plumbline judge snap_000.hdf5 --max-p99 0.01"},
                      std::make_unique<JudgeCommand>()});

}  // namespace
}  // namespace plumbline::cli
