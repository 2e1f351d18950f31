#include "support/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <future>
#include <optional>
#include <vector>

namespace plumbline {

void set_thread_limit(std::size_t thread_count) {
  static std::optional<tbb::global_control> limit;
  limit.emplace(tbb::global_control::max_allowed_parallelism, thread_count);
}

std::size_t get_thread_limit() {
  return tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
}

void parallel_for(std::size_t task_count, const std::function<void(std::size_t)>& task) {
  if (task_count == 1) return task(0);
#ifdef __SANITIZE_THREAD__
  // A packaged oneTBB is not instrumented, so ThreadSanitizer would report a race in every task.
  std::atomic<std::size_t> next_index = 0;
  const auto run_tasks = [&] {
    for (std::size_t index = 0; (index = next_index.fetch_add(1, std::memory_order_relaxed)) < task_count;)
      task(index);
  };
  std::vector<std::future<void>> threads(std::min(task_count, get_thread_limit()));
  for (std::future<void>& thread : threads) thread = std::async(std::launch::async, run_tasks);
  for (std::future<void>& thread : threads) thread.get();
#else
  // Without an isolated context, an exception in an outer loop silently cancels this loop.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, task_count, task, context); });
#endif
}

}  // namespace plumbline
