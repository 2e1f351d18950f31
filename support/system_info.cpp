#include "support/system_info.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <fstream>

namespace plumbline {
namespace {

namespace fs = std::filesystem;

std::string read_cpuinfo_field(std::string_view name) {
  std::ifstream lines("/proc/cpuinfo");
  for (std::string line; std::getline(lines, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with(name) && colon != std::string::npos) return line.substr(colon + 2);
  }
  return {};
}

std::string read_first_line(const fs::path& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return line;
}

double get_page_bytes() { return static_cast<double>(sysconf(_SC_PAGESIZE)); }

}  // namespace

std::string get_cpu_name() {
  const std::string name = read_cpuinfo_field("model name");
  return name.empty() ? "CPU" : name.substr(0, name.find_last_not_of(' ') + 1);
}

std::string get_cpu_features() { return read_cpuinfo_field("flags") + read_cpuinfo_field("Features"); }

double get_memory_bytes() {
  const double physical = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * get_page_bytes();
  double cgroup_limit = 0;
  return std::ifstream("/sys/fs/cgroup/memory.max") >> cgroup_limit ? std::min(cgroup_limit, physical)
                                                                    : physical;
}

std::string get_environment_variable(const char* name, const std::string& fallback) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

ProcessActivity get_process_activity(pid_t pid) {
  ProcessActivity activity;
  clockid_t clock{};
  if (timespec time{}; clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &time) == 0) {
    activity.cpu_seconds = static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }
  const fs::path directory = fmt::format("/proc/{}", pid);
  double mapped_pages = 0;
  double resident_pages = 0;
  std::ifstream(directory / "statm") >> mapped_pages >> resident_pages;
  activity.resident_bytes = resident_pages * get_page_bytes();

  std::error_code error;
  for (fs::directory_iterator task(directory / "task", error), end; task != end; task.increment(error)) {
    // The state field follows the thread name, which is in parentheses and may contain any character.
    const std::string status = read_first_line(task->path() / "stat");
    if (status.find(") R ", status.rfind(')')) != std::string::npos) activity.is_runnable = true;
  }
  return activity;
}

}  // namespace plumbline
