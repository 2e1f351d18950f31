#pragma once

#include <sys/types.h>

#include <string>

// Queries of the machine, the environment and other processes, through Linux's /proc and /sys.
namespace plumbline {

/// The processor's model name.
std::string get_cpu_name();

/// The processor's instruction set extensions, separated by spaces.
std::string get_cpu_features();

/// The physical memory, or the cgroup's memory limit if that is lower.
double get_memory_bytes();

/// The variable's value, or `fallback` if it is unset or empty.
std::string get_environment_variable(const char* name, const std::string& fallback);

struct ProcessActivity {
  double cpu_seconds = 0;  ///< The CPU time of the process, summed over all its threads.
  double resident_bytes = 0;
  bool is_runnable = false;  ///< At least one thread is running or waiting for a core.
};

ProcessActivity get_process_activity(pid_t pid);

}  // namespace plumbline
