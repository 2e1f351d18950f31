#pragma once

#include "backends/toolchain/compile_job.hpp"

namespace plumbline::backends {

/// In a short OpenMP loop with a dynamic schedule, one thread may take every chunk before the others start,
/// which hides a race. This wraps the functions of GCC's OpenMP interface that hand out chunks: a thread that
/// gets its first chunk waits, for at most 50 ms, until another thread has asked for one too.
void add_chunk_interleaving(CompileJob& job);

}  // namespace plumbline::backends
