#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "plumbline/core/contract.hpp"
#include "plumbline/core/errors.hpp"
#include "plumbline/core/problem.hpp"

// Runs Plumbline's checks inside a test program. Link Plumbline::testing.
namespace plumbline {

struct ValidationResult {
  bool passed = false;
  std::string report;  ///< The text that `plumbline check` would print.
};

/// Compares one acceleration per body, in the contract's conventions, with the oracle. `bodies` and `law` are
/// first rounded to the contract's precision. Throws InputError if the contract is invalid.
ValidationResult judge_accelerations(std::span<const Vec3> accelerations, const Bodies& bodies,
                                     const ForceLaw& law, const Contract& contract);

/// Returns one acceleration per body and, if Problem::potential_requested, one potential per body.
using ForceFunction = std::function<Field(const Problem&)>;

struct SuiteOptions {
  std::string name = "kernel";
  std::uint64_t seed = 1;
  bool thorough = false;
#ifdef PLUMBLINE_ROOT
  std::filesystem::path installation = PLUMBLINE_ROOT;
#else
  std::filesystem::path installation;  ///< The directory that contains share/plumbline.
#endif
};

/// Runs all checks on a function in the calling process, so a hang or a crash is not contained. An exception
/// from the function is a failure. Throws InputError if the contract is invalid.
ValidationResult run_suite(const ForceFunction& compute_forces, const Contract& contract,
                           const SuiteOptions& options = {});

}  // namespace plumbline
