#pragma once

#include "simulators/gen/emulator/thread_context.hpp"

namespace plumbline::simulators::gen {

/// Interprets the program until its end-of-thread message. Throws KernelFault.
ExecutionCounts run_hardware_thread(const ThreadContext& context);

}  // namespace plumbline::simulators::gen
