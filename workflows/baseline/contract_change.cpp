#include "workflows/baseline/contract_change.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace plumbline::workflows {
namespace {

using Effect = ContractChange::Effect;

std::string find_entry_value(const std::vector<ContractEntry>& entries, std::string_view key) {
  const auto entry = std::ranges::find(entries, key, &ContractEntry::key);
  return entry == entries.end() ? "" : entry->value;
}

bool is_default(const Contract& contract, std::string_view key) {
  return find_entry_value(list_contract_entries(contract), key).empty();
}

bool has_decreased(std::optional<double> old_value, std::optional<double> new_value) {
  return old_value && new_value && *new_value < *old_value;
}

bool is_more_accurate(std::string_view key, const Contract& old_contract, const Contract& new_contract) {
  if (key == "precision") return new_contract.precision > old_contract.precision;
  if (key == "arithmetic") return get_working_precision(new_contract) >= get_working_precision(old_contract);
  if (key == "root_precision")
    return get_coarsest_precision(new_contract) >= get_coarsest_precision(old_contract);
  if (key == "rsqrt_ulps") return new_contract.rsqrt_ulps < old_contract.rsqrt_ulps;
  if (new_contract.method == Method::direct) return true;  // The remaining keys apply only to trees.
  if (key == "theta") return new_contract.theta < old_contract.theta;
  if (key == "order") return new_contract.order > old_contract.order;
  if (key == "median_error") return has_decreased(old_contract.median_error, new_contract.median_error);
  if (key == "p99_error") return has_decreased(old_contract.p99_error, new_contract.p99_error);
  return false;
}

bool has_larger_domain(std::string_view key, const Contract& old_contract, const Contract& new_contract) {
  if (is_default(new_contract, key)) return true;
  if (key == "n_multiple") return old_contract.n_multiple % new_contract.n_multiple == 0;
  if (key == "n_min") return new_contract.n_min < old_contract.n_min;
  if (key == "n_max") return old_contract.n_max && new_contract.n_max > old_contract.n_max;
  return false;
}

Effect classify_change(std::string_view key, KeyRole role, const Contract& old_contract,
                       const Contract& new_contract) {
  switch (role) {
    case KeyRole::accuracy:
      return is_more_accurate(key, old_contract, new_contract) ? Effect::tightened : Effect::loosened;
    case KeyRole::capability:
      return is_default(old_contract, key) ? Effect::tightened : Effect::loosened;
    case KeyRole::restriction:
      return has_larger_domain(key, old_contract, new_contract) ? Effect::tightened : Effect::restricted;
    case KeyRole::convention:
      break;
  }
  return Effect::redefined;
}

}  // namespace

std::vector<ContractChange> list_contract_changes(const Contract& old_contract,
                                                  const Contract& new_contract) {
  constexpr std::array verbs{"was tightened", "was loosened", "was narrowed", "has another convention"};
  const std::vector<ContractEntry> old_entries = list_contract_entries(old_contract, new_contract);
  const std::vector<ContractEntry> new_entries = list_contract_entries(new_contract, old_contract);
  std::vector<ContractChange> changes;
  for_each_member(new_contract, [&](const auto& member, const auto& /*value*/) {
    const std::string_view key = member.key;
    const KeyRole role = member.role;
    const std::string old_value = find_entry_value(old_entries, key);
    const std::string new_value = find_entry_value(new_entries, key);
    if (old_value == new_value) return;
    const Effect effect = classify_change(key, role, old_contract, new_contract);
    changes.push_back(
        {effect,
         fmt::format("the contract {}: {} from {} to {}", verbs.at(std::to_underlying(effect)), key,
                     old_value.empty() ? "none" : old_value, new_value.empty() ? "none" : new_value)});
  });
  return changes;
}

}  // namespace plumbline::workflows
