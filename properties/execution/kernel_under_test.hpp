#pragma once

#include <deque>

#include "model/kernel.hpp"
#include "properties/inputs/domain.hpp"
#include "properties/validation/comparison.hpp"

namespace plumbline::properties {

/// An adapter that provides both fields and steps, whichever of the two the kernel implements. It records
/// recent inputs so that diagnosis can reproduce faults that depend on previous calls. An ApiLimitError
/// becomes a KernelFault.
class KernelUnderTest {
 public:
  explicit KernelUnderTest(Kernel& kernel)
      : KernelUnderTest(kernel, kernel.get_info().contract, kernel.get_info().has_forces) {}

  /// Overrides the kernel's contract. If `use_forces` is false, fields are derived from the kernel's step
  /// even if it implements compute_forces.
  KernelUnderTest(Kernel& kernel, const Contract& contract, bool use_forces)
      : kernel_(&kernel), domain_(contract), use_forces_(use_forces) {}

  Kernel& get_implementation() const { return *kernel_; }
  const Contract& get_contract() const { return domain_.get_contract(); }
  const Domain& get_domain() const { return domain_; }

  /// The class that selects the problem sizes. A slow device counts as simulated.
  DeviceClass get_device_class() const;

  bool uses_forces() const { return use_forces_; }
  bool computes_potential() const { return use_forces_ && get_contract().potential; }

  /// `problem` must be in the domain. Unless uses_forces(), the field is derived from one step from rest.
  Evaluation evaluate_field(const Problem& problem);

  /// Calls the kernel's own step if the contract has a scheme, which must then equal `scheme`. Otherwise
  /// composes the steps from the kernel's forces, in its working precision.
  Bodies advance_bodies(const Problem& problem, Scheme scheme, const StepParameters& step_parameters);

  /// The inputs of the last few calls, oldest first.
  const std::deque<Problem>& get_recent_problems() const { return recent_problems_; }

  /// The input of the first call since the last restart.
  const std::optional<Problem>& get_first_problem() const { return first_problem_; }

  void restart();

 private:
  void record_call(const Problem& problem);
  Evaluation derive_field_from_step(const Problem& problem);

  Kernel* kernel_;
  Domain domain_;
  bool use_forces_;
  std::deque<Problem> recent_problems_;
  std::optional<Problem> first_problem_;
};

}  // namespace plumbline::properties
