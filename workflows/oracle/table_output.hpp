#pragma once

#include <string>

#include "oracle/invariants.hpp"
#include "workflows/oracle/tables.hpp"

namespace plumbline::oracle {

/// Appends comments such as "energy = -2.5e-01".
void append_invariant_comments(const BasicInvariants<std::string>& invariants, CsvTable& table);

}  // namespace plumbline::oracle
