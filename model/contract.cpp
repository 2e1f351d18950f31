#include "model/contract.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace plumbline {
namespace {

template <class Value>
std::string format_toml_value(const Value& value) {
  if constexpr (NamedEnum<Value>) {
    return fmt::format("\"{}\"", value);
  } else {
    return fmt::format("{}", value);
  }
}

template <class Value>
std::string format_toml_value(const std::optional<Value>& value) {
  return value ? format_toml_value(*value) : "";
}

std::vector<ContractEntry> list_all_entries(const Contract& contract) {
  std::vector<ContractEntry> entries;
  for_each_member(contract, [&](const auto& member, const auto& value) {
    entries.push_back({std::string(member.key), format_toml_value(value), member.role});
  });
  return entries;
}

/// Unless `condition` holds, throws "KEY = VALUE; REQUIREMENT".
template <class Value>
void require_entry(bool condition, const char* key, const Value& value, std::string_view requirement) {
  if (condition) return;
  throw ContractError(key, fmt::format("{} = {}; {}", key, format_toml_value(value), requirement));
}

void require_positive(const char* key, std::optional<double> value) {
  require_entry(!value || (std::isfinite(*value) && *value > 0), key, value, "expected a finite value > 0");
}

void validate_body_counts(const Contract& contract) {
  require_entry(contract.n_multiple >= 1, "n_multiple", contract.n_multiple, "expected a value >= 1");
  require_entry(contract.n_min >= 1, "n_min", contract.n_min, "expected a value >= 1");
  if (!contract.n_max || *contract.n_max / contract.n_multiple * contract.n_multiple >= contract.n_min)
    return;
  throw ContractError("n_max",
                      fmt::format("no multiple of n_multiple = {} lies between n_min = {} and n_max = {}",
                                  contract.n_multiple, contract.n_min, *contract.n_max));
}

void validate_method(const Contract& contract) {
  if (contract.method == Method::direct) {
    constexpr std::string_view requirement = "this key requires method = \"tree\"";
    require_entry(contract.theta == 0, "theta", contract.theta, requirement);
    require_entry(contract.order == MultipoleOrder::monopole, "order", contract.order, requirement);
    require_entry(!contract.fixed_theta, "fixed_theta", contract.fixed_theta, requirement);
    require_entry(!contract.median_error, "median_error", contract.median_error, requirement);
    require_entry(!contract.p99_error, "p99_error", contract.p99_error, requirement);
    return;
  }
  require_positive("theta", contract.theta);
  require_positive("median_error", contract.median_error);
  require_positive("p99_error", contract.p99_error);
  require_entry(!contract.median_error || contract.p99_error, "median_error", contract.median_error,
                "this key requires p99_error");
  require_entry(!contract.p99_error || contract.median_error, "p99_error", contract.p99_error,
                "this key requires median_error");
}

/// The relative error of the reciprocal square root, in unit roundoffs of the working precision. One ulp is
/// at most two roundoffs, and narrowing the argument adds half of one.
double count_rsqrt_roundoffs(const Contract& contract) {
  const Precision working_precision = get_working_precision(contract);
  const Precision rsqrt_precision = get_coarsest_precision(contract);
  const double narrowing_error = rsqrt_precision == working_precision ? 0 : 0.5;
  return (2 * contract.rsqrt_ulps + narrowing_error) * get_unit_roundoff(rsqrt_precision) /
         get_unit_roundoff(working_precision);
}

}  // namespace

std::vector<ContractEntry> list_contract_entries(const Contract& contract, const Contract& base) {
  std::vector<ContractEntry> changed_entries;
  for (const auto& [entry, base_entry] :
       std::views::zip(list_all_entries(contract), list_all_entries(base))) {
    if (entry.value != base_entry.value && !entry.value.empty()) changed_entries.push_back(entry);
  }
  return changed_entries;
}

void validate_contract(const Contract& contract) {
  require_positive("rsqrt_ulps", contract.rsqrt_ulps);
  require_positive("fixed_G", contract.fixed_g);
  require_positive("fixed_dt", contract.fixed_dt);
  require_positive("fixed_mass", contract.fixed_mass);
  require_positive("damping", contract.damping);
  const double fixed_eps2 = contract.fixed_eps2.value_or(0);
  require_entry(std::isfinite(fixed_eps2) && fixed_eps2 >= 0, "fixed_eps2", fixed_eps2,
                "expected a finite value >= 0");
  validate_body_counts(contract);
  require_entry(get_working_precision(contract) <= contract.precision, "arithmetic", contract.arithmetic,
                "expected a value no finer than precision");
  require_entry(get_coarsest_precision(contract) <= get_working_precision(contract), "root_precision",
                contract.root_precision, "expected a value no finer than precision and arithmetic");
  require_entry(!contract.needs_softening || contract.fixed_eps2 != 0.0, "needs_softening",
                contract.needs_softening, "this contradicts fixed_eps2 = 0");
  require_entry(contract.scheme || !contract.fixed_dt, "fixed_dt", contract.fixed_dt,
                "this key requires a scheme");
  require_entry(contract.scheme || contract.damping == 1, "damping", contract.damping,
                "this key requires a scheme");
  validate_method(contract);
}

std::size_t round_body_count(std::size_t requested_count, const Contract& contract) {
  const std::size_t multiple = contract.n_multiple;
  const std::size_t count = (std::max(requested_count, contract.n_min) + multiple - 1) / multiple * multiple;
  return contract.n_max ? std::min(count, *contract.n_max / multiple * multiple) : count;
}

Precision get_working_precision(const Contract& contract) {
  return contract.arithmetic.value_or(contract.precision);
}

Precision get_coarsest_precision(const Contract& contract) {
  return contract.root_precision.value_or(get_working_precision(contract));
}

// The unit roundoffs of one term: 1 for the position difference; 6 for r^2 + eps^2, times the exponent 3/2; 5
// for the products; 2 for a kernel that computes the force and divides by the target's mass. The reciprocal
// square root is cubed.
double count_acceleration_roundoffs(const Contract& contract) {
  return 17 + 3 * count_rsqrt_roundoffs(contract);
}

// The unit roundoffs of one term: 6 for r^2 + eps^2, times the exponent 1/2; 2 for the products.
double count_potential_roundoffs(const Contract& contract) { return 5 + count_rsqrt_roundoffs(contract); }

}  // namespace plumbline
