#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "properties/execution/kernel_under_test.hpp"
#include "properties/results/error_quantiles.hpp"

namespace plumbline::workflows {

enum class Distribution { plummer, cube, clumps };
constexpr auto list_enum_names(Distribution) { return std::array{"plummer", "cube", "clumps"}; }

/// Describes the system on which a kernel is timed.
struct WorkloadConfig {
  std::size_t body_count = 0;
  Distribution distribution = Distribution::plummer;
  double eps = 0.05;
  bool potential_requested = false;
  std::uint64_t seed = 0;
};

/// The body count at which a kernel is timed unless one is requested.
std::size_t get_default_body_count(const KernelInfo& info);

/// The output of a timed call exceeds its error bound.
struct WrongResultError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A problem adapted to one kernel's contract, with the oracle's results at a sample of its bodies.
class Workload {
 public:
  /// Throws InputError if `config` cannot be adapted to the kernel's contract.
  Workload(Kernel& kernel, const WorkloadConfig& config);

  const KernelInfo& get_kernel_info() const { return kernel_.get_implementation().get_info(); }
  std::size_t get_body_count() const { return problem_.bodies.size(); }
  double get_pair_count() const {
    return static_cast<double>(get_body_count()) * static_cast<double>(get_body_count() - 1);
  }
  double get_theta() const { return problem_.theta; }
  bool has_adjustable_theta() const;

  /// Requires has_adjustable_theta().
  void set_theta(double theta);

  /// Runs the kernel once and validates its output. Throws WrongResultError, or the kernel's exception.
  Timing run_evaluation();

  /// The quantiles of |da| / |a| in the last evaluation.
  const ErrorQuantiles& get_error() const { return error_; }

  void restart_kernel() { kernel_.restart(); }

 private:
  properties::KernelUnderTest kernel_;
  Problem problem_;
  std::vector<properties::ExpectedValue> expected_values_;
  ErrorQuantiles error_;
};

/// Searches for the largest theta at which the median and the 99th percentile of the error are at most those
/// of `target`, and sets it. If the search fails, it restores the contract's theta and returns false.
bool tune_theta(Workload& workload, const ErrorQuantiles& target);

}  // namespace plumbline::workflows
