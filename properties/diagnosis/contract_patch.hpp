#pragma once

#include <functional>

#include "plumbline/core/contract.hpp"

namespace plumbline::properties {

/// Modifies a contract so that it declares the behavior that a diagnosis found.
using ContractPatch = std::function<void(Contract&)>;

}  // namespace plumbline::properties
