#pragma once

#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include "model/kernel.hpp"

namespace plumbline::test {

/// Writes the outputs into a field that is initialized with poison. It may keep state between calls.
using ForceFunction = std::function<void(const Problem&, Field&)>;

/// Advances the problem's bodies in place.
using StepFunction = std::function<void(Problem&, const StepParameters&)>;

/// A kernel that is either correct or has exactly one fault.
struct TestKernel {
  std::string name;
  Contract contract;
  ForceFunction forces;  ///< Null if the kernel only takes steps.
  StepFunction steps;    ///< Null unless the contract has a scheme.
  std::string
      expected_fault_kind;       ///< The expected fault kind, as in JSON reports; empty for a correct kernel.
  std::string message_fragment;  ///< A substring of the expected diagnosis message.
};

/// Prints the kernel's name with underscores instead of hyphens, so that it is a valid test name.
void PrintTo(const TestKernel& kernel, std::ostream* stream);

std::vector<TestKernel> list_correct_kernels();
std::vector<TestKernel> list_faulty_kernels();

/// Runs a test kernel in the calling process, with the same poisoned outputs as a back end.
class InProcessKernel : public Kernel {
 public:
  explicit InProcessKernel(TestKernel kernel);

  const KernelInfo& get_info() const override { return info_; }
  Field compute_forces(const Problem& problem) override;
  State advance_state(const Problem& problem, const StepParameters& step_parameters) override;
  void restart() override { current_kernel_ = initial_kernel_; }

 private:
  KernelInfo info_;
  TestKernel initial_kernel_;
  TestKernel current_kernel_;
};

}  // namespace plumbline::test
