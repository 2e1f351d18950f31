#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "oracle/certification.hpp"
#include "oracle/multiprecision/multiprecision.hpp"
#include "oracle/stepper.hpp"
#include "oracle/taylor_integrator.hpp"
#include "support/errors.hpp"
#include "workflows/oracle/table_output.hpp"
#include "workflows/oracle/table_request.hpp"

namespace plumbline::oracle {
namespace {

/// The table stays in memory until its digit count is known, at about 500 bytes per row.
constexpr double max_row_count = 4e6;

/// Times that differ by less than this fraction of the output interval are equal up to decimal rounding.
constexpr double time_tolerance = 1e-9;

constexpr int double_double_digit_count = 32;
constexpr int max_working_digit_count = 2 * max_requested_digit_count;

/// A double that is printed with this many digits parses to the same value.
constexpr int round_trip_digit_count = 17;

std::string format_argument(const Decimal& number) {
  return number.text.empty() ? fmt::format("{}", number.value) : number.text;
}

/// The number of outputs at 0, 1, 2 ... intervals that precede the final state.
std::uint64_t count_preceding_outputs(double interval_count, std::size_t body_count) {
  if ((interval_count + 2) * static_cast<double>(body_count) > max_row_count) {
    throw InputError(fmt::format("--every requests {:.0f} states of {} bodies; the limit is {:.0f} rows",
                                 interval_count + 1, body_count, max_row_count));
  }
  return static_cast<std::uint64_t>(
      std::ceil(interval_count - time_tolerance * std::min(interval_count, 1.0)));
}

/// The output times of a TaylorIntegrator.
template <class Number>
struct ContinuousSchedule {
  ContinuousSchedule(const ContinuousMotion& motion, std::size_t body_count)
      : end_time(convert_decimal<Number>(motion.end_time)), progress_end(motion.end_time.value) {
    if (!motion.output_interval) return;
    interval = convert_decimal<Number>(*motion.output_interval);
    if (progress_end < 0) interval = -interval;
    last_index = count_preceding_outputs(std::abs(progress_end) / motion.output_interval->value, body_count);
  }

  auto start_run(const System<Number>& system) const {
    return CertifiedRun<Number, TaylorIntegrator>(system);
  }
  Number get_time(std::uint64_t index) const {
    return index == last_index ? end_time : interval * static_cast<double>(index);
  }
  Number get_output_point(std::uint64_t index) const { return get_time(index); }

  Number end_time;
  Number interval = 0;
  double progress_end;  ///< The final value that the run passes to its ProgressCallback.
  std::uint64_t last_index = 0;
};

/// The output steps of a Stepper.
template <class Number>
struct DiscreteSchedule {
  DiscreteSchedule(const DiscreteMotion& motion, std::size_t body_count)
      : scheme(motion.scheme),
        dt(convert_decimal<Number>(motion.dt)),
        step_count(motion.step_count),
        progress_end(static_cast<double>(step_count)) {
    if (!motion.output_interval) return;
    const double multiple = motion.output_interval->value / std::abs(motion.dt.value);
    if (std::abs(multiple / std::round(multiple) - 1) > time_tolerance) {
      throw InputError(fmt::format("--every = {}; expected an integer multiple of --dt = {}",
                                   format_argument(*motion.output_interval), format_argument(motion.dt)));
    }
    interval = static_cast<std::uint64_t>(std::clamp(std::round(multiple), 1.0, std::max(progress_end, 1.0)));
    last_index = count_preceding_outputs(std::ceil(progress_end / static_cast<double>(interval)), body_count);
  }

  auto start_run(const System<Number>& system) const {
    return CertifiedRun<Number, Stepper>(system, scheme, dt);
  }
  std::uint64_t get_output_point(std::uint64_t index) const {
    return index == last_index ? step_count : interval * index;
  }
  Number get_time(std::uint64_t index) const { return dt * static_cast<double>(get_output_point(index)); }

  Scheme scheme;
  Number dt;
  std::uint64_t step_count;
  std::uint64_t interval = 0;
  double progress_end;
  std::uint64_t last_index = 0;
};

/// Prints an input with enough digits to parse to the same double, even if `digit_count` is smaller.
template <class Number>
std::string format_input(const Number& value, int digit_count) {
  return digit_count >= round_trip_digit_count ? format_decimal(value, min_decimal_exponent, digit_count)
                                               : fmt::format("{}", double(value));
}

std::string join_components(const Vector3<std::string>& vector) {
  return vector.x + ',' + vector.y + ',' + vector.z;
}

template <class Number>
std::string format_body(const Snapshot& snapshot, const CertifiedState& state, std::size_t index) {
  const std::string mass = snapshot.exact_bodies.empty()
                               ? format_input(Number(snapshot.bodies[index].mass), state.digit_count)
                               : snapshot.exact_bodies[index].mass;
  return fmt::format("{},{},{}", mass, join_components(state.bodies[index].position),
                     join_components(state.bodies[index].velocity));
}

struct MotionResult {
  std::vector<std::string> rows;
  CertifiedState last_state;  ///< The final state, or the first one without a certified digit.
  double last_time = 0;
  int digit_count = 0;  ///< The minimum over all states.
};

template <class Number, template <class> class Schedule, class Motion>
MotionResult integrate_motion(const TableRequest& request, const Motion& motion, int max_digit_count) {
  const std::size_t body_count = request.snapshot.bodies.size();
  const Schedule<Number> schedule(motion, body_count);
  auto run = schedule.start_run(make_requested_system<Number>(request));
  const ProgressCallback report_progress = [&](double current) {
    if (request.report_progress) request.report_progress(current / schedule.progress_end);
  };
  MotionResult result{.digit_count = max_digit_count};
  for (std::uint64_t index = 0; index <= schedule.last_index; ++index) {
    result.last_state = run.advance_to(schedule.get_output_point(index), max_digit_count, report_progress);
    result.last_time = double(schedule.get_time(index));
    const CertifiedState& state = result.last_state;
    result.digit_count = std::min(result.digit_count, state.digit_count);
    if (state.digit_count < 1) break;
    const auto& [energy, momentum, angular_momentum, center_of_mass] = state.invariants;
    const std::string time = format_input(schedule.get_time(index), state.digit_count);
    const std::string suffix =
        fmt::format("{},{},{},{},{}", energy, join_components(momentum), join_components(angular_momentum),
                    join_components(center_of_mass), state.digit_count);
    for (std::size_t i = 0; i < body_count; ++i) {
      const std::string body = format_body<Number>(request.snapshot, state, i);
      result.rows.push_back(motion.output_interval ? fmt::format("{},{},{},{}", time, i, body, suffix)
                                                   : body);
    }
  }
  return result;
}

/// Always starts in double-double, which measures cheaply how many digits the chaotic divergence consumes.
template <template <class> class Schedule, class Motion>
MotionResult integrate_to_requested_digits(const TableRequest& request, const Motion& motion) {
  const std::optional<int> digit_count = get_requested_digit_count(request);
  MotionResult result = integrate_motion<DoubleDouble, Schedule>(
      request, motion, NumberTraits<DoubleDouble>::get_max_digit_count());
  if (!digit_count && result.digit_count < 1) {
    throw InputError(
        fmt::format("the reference and perturbed runs share no significant digit at t = {}; raise the "
                    "precision with --digits",
                    result.last_time));
  }
  for (int working_digit_count = double_double_digit_count; result.digit_count < digit_count.value_or(1);) {
    const int printed_digit_count = get_printed_digit_count(*digit_count);
    const int lost_digit_count =
        result.digit_count < 1 ? 2 * working_digit_count : working_digit_count - result.digit_count;
    working_digit_count = std::max(
        {printed_digit_count + lost_digit_count + 2, working_digit_count + 1, min_working_digit_count});
    if (working_digit_count > max_working_digit_count) {
      throw InputError(fmt::format("certifying {} digits at t = {} requires more than {} working digits",
                                   *digit_count, result.last_time, max_working_digit_count));
    }
    const ScopedPrecision precision(working_digit_count);
    result = integrate_motion<Multiprecision, Schedule>(
        request, motion, std::min(printed_digit_count, NumberTraits<Multiprecision>::get_max_digit_count()));
  }
  return result;
}

template <template <class> class Schedule, class Motion>
CsvTable compute_table(const TableRequest& request, const Motion& motion, const std::string& title) {
  if (motion.output_interval && motion.output_interval->value <= 0) {
    throw InputError(
        fmt::format("--every = {}; expected a value > 0", format_argument(*motion.output_interval)));
  }
  MotionResult result = integrate_to_requested_digits<Schedule>(request, motion);
  CsvTable table{motion.output_interval ? "t,body,m,x,y,z,vx,vy,vz,energy,px,py,pz,lx,ly,lz,cx,cy,cz,digits"
                                        : "m,x,y,z,vx,vy,vz",
                 {title, fmt::format("certified digits: {}", result.digit_count)},
                 std::move(result.rows)};
  append_invariant_comments(result.last_state.invariants, table);
  return table;
}

}  // namespace

CsvTable compute_motion_table(const TableRequest& request, const ContinuousMotion& motion) {
  return compute_table<ContinuousSchedule>(request, motion,
                                           "the true motion until t = " + format_argument(motion.end_time));
}

CsvTable compute_motion_table(const TableRequest& request, const DiscreteMotion& motion) {
  if (motion.dt.value == 0) throw InputError("--dt = 0; expected a nonzero value");
  return compute_table<DiscreteSchedule>(request, motion,
                                         fmt::format("{} steps of {} with dt = {}", motion.step_count,
                                                     motion.scheme, format_argument(motion.dt)));
}

}  // namespace plumbline::oracle
