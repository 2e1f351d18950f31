#include "backends/plugin/chunk_interleaving.hpp"

#include <fmt/core.h>

namespace plumbline::backends {
namespace {

/// It is valid as C and as C++. It is not instrumented, so its counter does not order the kernel's accesses.
constexpr const char* wrapper_source = R"(#include <poll.h>
#include <stdbool.h>
#ifdef __cplusplus
#define C_LINKAGE extern "C"
#else
#define C_LINKAGE
#endif
C_LINKAGE int omp_get_num_threads(void);

__attribute__((no_sanitize("thread"))) static bool take_chunk(bool (*next)(void*, void*), void* begin, void* end) {
  static unsigned request_count;
  static __thread bool had_chunk;
  const unsigned previous_count = __atomic_load_n(&request_count, __ATOMIC_SEQ_CST);
  const bool has_chunk = next(begin, end);
  const bool must_wait = has_chunk && !had_chunk && omp_get_num_threads() > 1;
  int elapsed_ms = 0;
  had_chunk = has_chunk;
  __atomic_fetch_add(&request_count, 1, __ATOMIC_SEQ_CST);
  while (must_wait && elapsed_ms++ < 50 && __atomic_load_n(&request_count, __ATOMIC_SEQ_CST) == previous_count + 1)
    poll(0, 0, 1);
  return has_chunk;
}

#define WRAP(name) \
  C_LINKAGE bool __real_##name(void*, void*); \
  C_LINKAGE bool __wrap_##name(void* begin, void* end) { return take_chunk(__real_##name, begin, end); }
)";

}  // namespace

void add_chunk_interleaving(CompileJob& job) {
  std::string& source = job.generated_files["plumbline_chunk_interleaving.c"] = wrapper_source;
  for (const char* index_type : {"", "ull_"}) {
    for (const char* schedule :
         {"dynamic", "guided", "nonmonotonic_dynamic", "nonmonotonic_guided", "maybe_nonmonotonic_runtime"}) {
      const std::string name = fmt::format("GOMP_loop_{}{}_next", index_type, schedule);
      source += fmt::format("WRAP({})\n", name);
      job.link_options.push_back("-Wl,--wrap=" + name);
    }
  }
}

}  // namespace plumbline::backends
