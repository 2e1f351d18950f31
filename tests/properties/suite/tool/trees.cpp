// Runs the correct and faulty trees on many seeds and counts incorrect verdicts and diagnoses.
#include "tests/test_kernels/trees/trees.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <ctime>

#include "cli/parser/command.hpp"
#include "properties/suite/suite.hpp"

namespace plumbline::test {
namespace {

using properties::Verdict;

/// Prints the diagnosis if there is one, or else the results of the tree checks.
void print_suite_result(const properties::SuiteResult& suite_result) {
  if (const properties::CheckResult* result = suite_result.find_diagnosed_failure()) {
    const properties::Diagnosis& diagnosis = *result->failure->diagnosis;
    fmt::print("  {}: {}\n  {}: {}\n  {}\n", result->check, result->detail, fmt::to_string(diagnosis.fault),
               diagnosis.message, diagnosis.details);
    return;
  }
  for (const properties::CheckResult& result : suite_result.check_results) {
    if (!result.check.starts_with("tree-")) continue;
    fmt::print("  {} {} {:.3f} {}\n", result.check, result.verdict, result.max_error_ratio, result.detail);
  }
}

class TreesCommand : public cli::Command {
 public:
  std::vector<cli::Argument> list_arguments() override {
    return {{"NAME", &tree_names_, "Run only these trees"},
            {"--seeds", &seed_count_, "The number of seeds"},
            {"--first-seed", &first_seed_, "The first of the consecutive seeds"},
            {"--thorough", &thorough_, "Run the checks in thorough mode"},
            {"--verbose", &verbose_, "Print each diagnosis and the results of the tree checks"}};
  }

  cli::ExitStatus run() override {
    for (std::uint64_t seed = first_seed_; seed < first_seed_ + seed_count_; ++seed) {
      const properties::Suite suite({.seed = seed, .thorough = thorough_});
      for (const auto list_trees : {list_correct_trees, list_faulty_trees}) {
        for (const TestKernel& tree : list_trees()) {
          if (tree_names_.empty() || std::ranges::contains(tree_names_, tree.name))
            run_tree(suite, seed, tree);
        }
      }
    }
    fmt::print(
        "{} runs: {} false positives, {} faults missed, {} misdiagnosed; the slowest took {:.1f} s of CPU "
        "time\n",
        run_count_, false_positive_count_, false_negative_count_, misdiagnosis_count_, max_cpu_seconds_);
    return false_positive_count_ + false_negative_count_ == 0 ? cli::ExitStatus::success
                                                              : cli::ExitStatus::failure;
  }

 private:
  void run_tree(const properties::Suite& suite, std::uint64_t seed, const TestKernel& tree) {
    InProcessKernel kernel(tree);
    const std::clock_t start_time = std::clock();
    const properties::SuiteResult suite_result = suite.run_suite(kernel);
    const double cpu_seconds = static_cast<double>(std::clock() - start_time) / CLOCKS_PER_SEC;
    const properties::CheckResult* failed_check = suite_result.find_diagnosed_failure();
    const std::string fault_name =
        failed_check ? fmt::to_string(failed_check->failure->diagnosis->fault) : "";
    const bool is_correct = tree.expected_fault_kind.empty();

    ++run_count_;
    max_cpu_seconds_ = std::max(max_cpu_seconds_, cpu_seconds);
    false_positive_count_ += is_correct && suite_result.verdict != Verdict::pass;
    false_negative_count_ += !is_correct && !failed_check;
    misdiagnosis_count_ += !is_correct && failed_check && fault_name != tree.expected_fault_kind;
    if (fault_name == tree.expected_fault_kind && !verbose_) return;
    fmt::print("{}, seed {}, {:.1f} s: {}\n", tree.name, seed, cpu_seconds, suite_result.verdict);
    print_suite_result(suite_result);
    static_cast<void>(std::fflush(stdout));
  }

  std::vector<std::string> tree_names_;
  std::uint64_t seed_count_ = 1;
  std::uint64_t first_seed_ = 1;
  bool thorough_ = false;
  bool verbose_ = false;
  std::size_t run_count_ = 0;
  std::size_t false_positive_count_ = 0;
  std::size_t false_negative_count_ = 0;
  std::size_t misdiagnosis_count_ = 0;
  double max_cpu_seconds_ = 0;
};

const bool is_registered = cli::register_command({"trees",
                                                  "Check every correct and every faulty tree",
                                                  {"plumbline-matrix trees --seeds 20"},
                                                  std::make_unique<TreesCommand>()});

}  // namespace
}  // namespace plumbline::test
