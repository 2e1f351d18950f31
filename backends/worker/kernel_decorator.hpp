#pragma once

#include <memory>
#include <string>
#include <utility>

#include "model/kernel.hpp"

namespace plumbline::backends {

/// Forwards every call to another kernel, and has a modifiable copy of its KernelInfo.
class KernelDecorator : public Kernel {
 public:
  explicit KernelDecorator(std::unique_ptr<Kernel> kernel)
      : kernel_(std::move(kernel)), info_(kernel_->get_info()) {}

  KernelInfo& get_mutable_info() { return info_; }

  const KernelInfo& get_info() const override { return info_; }
  Field compute_forces(const Problem& problem) override { return kernel_->compute_forces(problem); }
  State advance_state(const Problem& problem, const StepParameters& step_parameters) override {
    return kernel_->advance_state(problem, step_parameters);
  }
  std::string run_sanitizer(const Problem& problem, double dt, bool thorough) override {
    return kernel_->run_sanitizer(problem, dt, thorough);
  }
  void restart() override { kernel_->restart(); }

 private:
  std::unique_ptr<Kernel> kernel_;
  KernelInfo info_;
};

/// Computes the forces and takes one step of `dt`, for each of the two that the kernel implements.
inline void call_entry_points(Kernel& kernel, const Problem& problem, double dt) {
  if (kernel.get_info().has_forces) kernel.compute_forces(problem);
  if (kernel.get_info().contract.scheme) kernel.advance_state(problem, {.dt = dt});
}

}  // namespace plumbline::backends
