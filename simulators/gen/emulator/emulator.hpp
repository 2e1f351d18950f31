#pragma once

#include "simulators/gen/emulator/decoded_program.hpp"
#include "simulators/gen/emulator/dispatch.hpp"
#include "simulators/gen/isa/program.hpp"

namespace plumbline::simulators::gen {

/// Decodes machine code once and executes it. Debug information is used only in error messages.
class Emulator {
 public:
  /// Throws InputError for an instruction that is illegal or not implemented.
  explicit Emulator(const Program& program) : program_(program) {}

  /// Runs the thread groups in parallel. Throws KernelFault, with the source line, for an out-of-bounds
  /// access, a read of an uninitialized register, an infinite loop or a detected race.
  ExecutionCounts run_dispatch(const Dispatch& dispatch) const;

 private:
  DecodedProgram program_;
};

}  // namespace plumbline::simulators::gen
