#pragma once

#include <gmock/gmock.h>

#include <cstddef>
#include <memory>
#include <string>

#include "backends/worker/client.hpp"

namespace plumbline::test {

/// A fixture that owns one kernel. Every bundled kernel must run without a GPU, so an UnavailableError is not
/// caught, and fails the test.
class BundledKernelTest : public testing::Test {
 protected:
  void load_kernel(const backends::Manifest& manifest, const backends::WorkerOptions& options = {}) {
    kernel_ = backends::open_kernel(manifest, options);
  }

  Kernel& get_kernel() const { return *kernel_; }
  const Contract& get_contract() const { return kernel_->get_info().contract; }

  /// Runs the kernel and returns the maximum of error / bound over all outputs. Above 1 is a failure.
  double measure_max_error_ratio(const Problem& problem) const;

 private:
  std::unique_ptr<Kernel> kernel_;
};

/// A uniform cube with unequal masses and eps2 = 0. All values are exactly representable in float.
Problem make_unsoftened_cube(std::size_t body_count);

/// Replaces hyphens, which GoogleTest does not allow in test names.
std::string make_test_name(std::string kernel_name);

}  // namespace plumbline::test
