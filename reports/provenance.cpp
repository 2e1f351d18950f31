#include "reports/provenance.hpp"

#include "model/contract_text.hpp"
#include "support/text.hpp"

namespace plumbline::reports {

std::vector<ProvenanceEntry> list_provenance(const KernelResult& result) {
  const KernelInfo& info = result.info;
  std::vector<ProvenanceEntry> entries{
      {"device", info.device},
      {"device_class", std::string(info.device.empty() ? "" : get_enum_name(info.device_class))},
      {"driver", info.driver},
      {"manifest", result.manifest_path.string()},
      {"source_hash", result.source_hash},
      {"contract", join_strings(format_contract_lines(info.contract), ", ")}};
  for (auto& [key, value] : entries) value = sanitize_text(value);
  return entries;
}

}  // namespace plumbline::reports
