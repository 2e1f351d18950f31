#pragma once

#include <string>
#include <vector>

// All instruction sets give bit-identical results. Tests use this header to verify that, and benchmarks use
// it to report the instruction set.
namespace plumbline::oracle {

/// The instruction sets that the oracle was compiled for and that this CPU supports, the default one first.
std::vector<std::string> list_instruction_sets();

/// Selects an instruction set for the lifetime of the object. No other thread may use the oracle during
/// construction or destruction.
class ScopedInstructionSet {
 public:
  explicit ScopedInstructionSet(const std::string& name);
  ScopedInstructionSet(const ScopedInstructionSet&) = delete;
  ScopedInstructionSet& operator=(const ScopedInstructionSet&) = delete;
  ~ScopedInstructionSet();
};

}  // namespace plumbline::oracle
