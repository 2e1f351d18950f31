#pragma once

#include <string_view>

#include "properties/execution/capabilities.hpp"

namespace plumbline::properties {

class CheckContext;

enum class SeedDependence { seeded, unseeded };

/// One row of the registry in properties/suite/registry.cpp.
struct Check {
  std::string_view name;  ///< Seeds the check's inputs and identifies it in baselines and replay files.
  std::string_view description;
  void (*function)(CheckContext&) = nullptr;
  CapabilitySet requirements;
  SeedDependence seed_dependence = SeedDependence::seeded;
  /// The tool that the check depends on, if any. A pass is limited if the tool is missing or omits cases.
  std::string_view tool_name;
};

}  // namespace plumbline::properties
