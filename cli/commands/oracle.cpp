#include <fmt/core.h>

#include "cli/oracle/oracle_job.hpp"
#include "support/errors.hpp"

namespace plumbline::cli {
namespace {

/// Keeps step counts exact in a double, and rejects a negative value that was parsed as unsigned.
constexpr std::uint64_t max_step_count = 1'000'000'000'000;

class OracleCommand : public Command {
 public:
  std::vector<Argument> list_arguments() override {
    std::vector<Argument> argument_list = job_.list_job_arguments();
    argument_list.insert(
        argument_list.end(),
        {{"--digits", &digit_count_, "Raise the precision until this many digits are certified"},
         {"--exact", &is_exact_, "Use the exact decimal value of every number, not the nearest double"},
         {"--until", &end_time_, "Solve the equations of motion up to this time"},
         {"--scheme", &scheme_, "Take steps of this scheme", false, {"kick-drift", "leapfrog"}},
         {"--dt", &dt_, "The time step"},
         {"--steps", &step_count_, "The number of steps"},
         {"--every", &output_interval_, "Write the state and its invariants at this time interval"}});
    return argument_list;
  }

  ExitStatus run() override {
    require_consistent_flags();
    const std::optional<Decimal> end_time = parse_time("--until", end_time_);
    const std::optional<Decimal> dt = parse_time("--dt", dt_);
    const std::optional<Decimal> interval = parse_time("--every", output_interval_);
    const auto interpretation =
        is_exact_ ? InputInterpretation::exact_text : InputInterpretation::nearest_double;
    job_.write_result(interpretation, [&](oracle::TableRequest& request) {
      request.digit_count = digit_count_;
      if (end_time) return compute_motion_table(request, oracle::ContinuousMotion{*end_time, interval});
      if (!dt) return compute_force_table(request);
      return compute_motion_table(
          request, oracle::DiscreteMotion{*parse_enum<Scheme>(*scheme_), *dt, *step_count_, interval});
    });
    return ExitStatus::success;
  }

 private:
  void require_consistent_flags() const {
    const bool has_step_flag = scheme_ || dt_ || step_count_;
    if (end_time_ && has_step_flag)
      throw InputError("--until cannot be combined with --scheme, --dt or --steps");
    if (has_step_flag && !(scheme_ && dt_ && step_count_))
      throw InputError("--scheme, --dt and --steps must be given together");
    if (output_interval_ && !end_time_ && !has_step_flag)
      throw InputError("--every requires --until or --scheme");
    if (step_count_ > max_step_count) {
      throw InputError(fmt::format("--steps = {}; expected a value from 0 to {}",
                                   static_cast<std::int64_t>(*step_count_), max_step_count));
    }
  }

  std::optional<Decimal> parse_time(const char* flag, const std::optional<std::string>& text) const {
    if (!text) return std::nullopt;
    Decimal number = parse_flag_number(flag, *text);
    if (!is_exact_) number.text.clear();
    return number;
  }

  OracleJob job_;
  std::optional<std::uint64_t> digit_count_, step_count_;
  std::optional<std::string> end_time_, scheme_, dt_, output_interval_;
  bool is_exact_ = false;
};

const bool is_registered = register_command(
    {"oracle",
     "Write the reference forces on a snapshot's bodies, or their reference trajectory",
     {"plumbline oracle cluster.csv --eps 0.05 --out forces.csv",
      "plumbline oracle burrau.csv --until 70 --digits 30 --out final.csv",
      "plumbline oracle planets.csv --scheme leapfrog --dt 0.01 --steps 1000 --every 1 --out orbits.csv"},
     std::make_unique<OracleCommand>()});

}  // namespace
}  // namespace plumbline::cli
