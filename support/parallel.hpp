#pragma once

#include <cstddef>
#include <functional>

namespace plumbline {

/// Limits the number of threads of the whole process. Call it before any parallel work.
void set_thread_limit(std::size_t thread_count);

/// The limit that was set, or else the number of cores available to the process.
std::size_t get_thread_limit();

/// Calls task(0) ... task(task_count - 1) in any order, on any threads, and rethrows a task's exception.
/// Calls may nest, and the caller may hold a lock: the waiting thread runs no unrelated task.
void parallel_for(std::size_t task_count, const std::function<void(std::size_t)>& task);

}  // namespace plumbline
