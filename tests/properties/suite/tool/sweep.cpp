// Runs every correct test kernel on many seeds and counts false positives.
#include <fmt/core.h>

#include <cstdio>

#include "cli/parser/command.hpp"
#include "properties/suite/suite.hpp"
#include "support/parallel.hpp"
#include "tests/test_kernels/test_kernel.hpp"

namespace plumbline::test {
namespace {

class SweepCommand : public cli::Command {
 public:
  std::vector<cli::Argument> list_arguments() override {
    return {{"--runs", &min_run_count_, "The minimum number of runs; each is one kernel on one seed"},
            {"--first-seed", &first_seed_, "The first of the consecutive seeds"},
            {"--thorough", &thorough_, "Run the checks in thorough mode"}};
  }

  cli::ExitStatus run() override {
    const std::vector<TestKernel> test_kernels = list_correct_kernels();
    std::uint64_t run_count = 0;
    for (std::uint64_t seed = first_seed_; run_count < min_run_count_; ++seed) {
      run_seed(test_kernels, seed);
      run_count += test_kernels.size();
      fmt::print(stderr, "seed {}: {} false positives so far\n", seed, false_positive_count_);
    }
    fmt::print(
        "{} runs of {} correct kernels: {} false positives; the maximum error was {:.3f} of its bound ({})\n",
        run_count, test_kernels.size(), false_positive_count_, max_ratio_, max_ratio_label_);
    return false_positive_count_ == 0 ? cli::ExitStatus::success : cli::ExitStatus::failure;
  }

 private:
  void run_seed(const std::vector<TestKernel>& test_kernels, std::uint64_t seed) {
    const properties::Suite suite({.seed = seed,
                                   .thorough = thorough_,
                                   .keep_going = true,
                                   .omit_unseeded_checks = seed != properties::default_seed});
    std::vector<properties::SuiteResult> suite_results(test_kernels.size());
    parallel_for(test_kernels.size(), [&](std::size_t index) {
      InProcessKernel kernel(test_kernels[index]);
      suite_results[index] = suite.run_suite(kernel);
    });
    for (std::size_t index = 0; index < test_kernels.size(); ++index) {
      for (const properties::CheckResult& result : suite_results[index].check_results) {
        record_result(result, fmt::format("{}, seed {}, {}", test_kernels[index].name, seed, result.check));
      }
    }
  }

  void record_result(const properties::CheckResult& result, const std::string& label) {
    if (result.verdict == properties::Verdict::fail) {
      ++false_positive_count_;
      fmt::print(stderr, "{}: {}\n", label, result.detail);
    }
    if (result.max_error_ratio > max_ratio_) {
      max_ratio_ = result.max_error_ratio;
      max_ratio_label_ = label;
    }
  }

  std::uint64_t min_run_count_ = 1000;
  std::uint64_t first_seed_ = 1;
  bool thorough_ = false;
  std::uint64_t false_positive_count_ = 0;
  double max_ratio_ = 0;
  std::string max_ratio_label_;
};

const bool is_registered = cli::register_command({"sweep",
                                                  "Check every correct kernel on many seeds",
                                                  {"plumbline-matrix sweep --runs 1000"},
                                                  std::make_unique<SweepCommand>()});

}  // namespace
}  // namespace plumbline::test
