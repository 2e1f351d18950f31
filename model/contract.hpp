#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "model/integrators.hpp"
#include "model/precision.hpp"
#include "plumbline/core/contract.hpp"
#include "plumbline/core/errors.hpp"
#include "support/members.hpp"

namespace plumbline {

constexpr auto list_enum_names(Method) { return std::array{"direct", "tree"}; }
constexpr auto list_enum_names(MultipoleOrder) { return std::array{"monopole", "quadrupole"}; }
constexpr auto list_enum_names(ForceSign) { return std::array{"attractive", "repulsive"}; }
constexpr auto list_enum_names(PotentialSign) { return std::array{"negative", "positive"}; }
constexpr auto list_enum_names(OutputQuantity) { return std::array{"acceleration", "force"}; }

/// What a key of the [contract] table controls.
enum class KeyRole {
  accuracy,     ///< The key affects the error tolerances.
  capability,   ///< The key declares an optional feature, which enables the checks of that feature.
  restriction,  ///< The key limits the inputs that the kernel accepts.
  convention,   ///< The key defines the meaning of an output, such as its sign.
};

template <class Value>
struct ContractKey : Member<Contract, Value> {
  KeyRole role;
};

constexpr auto list_members(std::type_identity<Contract>) {
  using enum KeyRole;
  return make_member_list(ContractKey{Member{"precision", &Contract::precision}, accuracy},
                          ContractKey{Member{"arithmetic", &Contract::arithmetic}, accuracy},
                          ContractKey{Member{"root_precision", &Contract::root_precision}, accuracy},
                          ContractKey{Member{"rsqrt_ulps", &Contract::rsqrt_ulps}, accuracy},
                          ContractKey{Member{"potential", &Contract::potential}, capability},
                          ContractKey{Member{"deterministic", &Contract::deterministic}, capability},
                          ContractKey{Member{"method", &Contract::method}, accuracy},
                          ContractKey{Member{"theta", &Contract::theta}, accuracy},
                          ContractKey{Member{"order", &Contract::order}, accuracy},
                          ContractKey{Member{"fixed_theta", &Contract::fixed_theta}, restriction},
                          ContractKey{Member{"median_error", &Contract::median_error}, accuracy},
                          ContractKey{Member{"p99_error", &Contract::p99_error}, accuracy},
                          ContractKey{Member{"n_multiple", &Contract::n_multiple}, restriction},
                          ContractKey{Member{"n_min", &Contract::n_min}, restriction},
                          ContractKey{Member{"n_max", &Contract::n_max}, restriction},
                          ContractKey{Member{"needs_softening", &Contract::needs_softening}, restriction},
                          ContractKey{Member{"needs_mass", &Contract::needs_mass}, restriction},
                          ContractKey{Member{"needs_distinct", &Contract::needs_distinct}, restriction},
                          ContractKey{Member{"fixed_G", &Contract::fixed_g}, restriction},
                          ContractKey{Member{"fixed_eps2", &Contract::fixed_eps2}, restriction},
                          ContractKey{Member{"fixed_dt", &Contract::fixed_dt}, restriction},
                          ContractKey{Member{"fixed_mass", &Contract::fixed_mass}, restriction},
                          ContractKey{Member{"sign", &Contract::sign}, convention},
                          ContractKey{Member{"returns", &Contract::returns}, convention},
                          ContractKey{Member{"potential_sign", &Contract::potential_sign}, convention},
                          ContractKey{Member{"self_potential", &Contract::self_potential}, convention},
                          ContractKey{Member{"scheme", &Contract::scheme}, capability},
                          ContractKey{Member{"damping", &Contract::damping}, convention});
}

/// One line of a [contract] table.
struct ContractEntry {
  std::string key;
  std::string value;  ///< A TOML literal.
  KeyRole role = KeyRole::accuracy;

  std::string format_line() const { return key + " = " + value; }
};

/// The entries in which `contract` differs from `base`. Keys that `contract` leaves unset are omitted.
std::vector<ContractEntry> list_contract_entries(const Contract& contract, const Contract& base = {});

/// An invalid contract. `key` is the entry that the error should be reported at.
struct ContractError : InputError {
  ContractError(const char* invalid_key, const std::string& message)
      : InputError(message), key(invalid_key) {}

  const char* key;
};

/// Throws ContractError if a value is out of range or two keys contradict each other.
void validate_contract(const Contract& contract);

/// The smallest body count of at least `requested_count` that the contract allows, or the largest allowed
/// count if there is none.
std::size_t round_body_count(std::size_t requested_count, const Contract& contract);

/// The precision of sums and products. Inputs are rounded to it.
Precision get_working_precision(const Contract& contract);

/// The coarsest precision that the kernel uses. It determines the range of magnitudes that cannot overflow.
Precision get_coarsest_precision(const Contract& contract);

/// The maximum relative error of one pair's term, in unit roundoffs of the working precision; see
/// docs/tolerances.md.
double count_acceleration_roundoffs(const Contract& contract);
double count_potential_roundoffs(const Contract& contract);

}  // namespace plumbline
