#pragma once

#include <string>
#include <vector>

#include "reports/run_result.hpp"

namespace plumbline::reports {

struct ProvenanceEntry {
  std::string key;
  std::string value;
};

/// The device, driver, manifest, source hash and contract of a result. The keys are JSON field names.
std::vector<ProvenanceEntry> list_provenance(const KernelResult& result);

}  // namespace plumbline::reports
