#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "backends/worker/client.hpp"

namespace plumbline::backends {

/// Runs a plugin on 1, 2 and 3 threads, whatever the number of cores. Each count has its own worker, because
/// a kernel may read the count only once. All get the same calls, so a dependence on previous calls is not
/// mistaken for one on the thread count.
class ThreadCountChecker {
 public:
  ThreadCountChecker(Manifest manifest, const std::filesystem::path& library);

  /// Throws KernelFault if the kernel is correct on one thread count, and wrong or faulty on another. A
  /// kernel that is wrong on all is left to the checks that diagnose it. Returns the counts as a phrase,
  /// which is empty if the library cannot be loaded by several processes at once.
  std::string check_problem(const Problem& problem);

 private:
  void start_workers();

  Manifest manifest_;
  bool has_started_ = false;
  std::map<std::size_t, std::unique_ptr<WorkerKernel>> workers_;  ///< By thread count.
};

}  // namespace plumbline::backends
