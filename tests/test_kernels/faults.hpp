#pragma once

#include "tests/test_kernels/kernel_builders.hpp"

namespace plumbline::test {

std::vector<TestKernel> list_indexing_faults();
std::vector<TestKernel> list_layout_faults();
std::vector<TestKernel> list_law_faults();
std::vector<TestKernel> list_arithmetic_faults();
std::vector<TestKernel> list_state_faults();
std::vector<TestKernel> list_step_faults();

/// See the corresponding members of TestKernel.
struct ExpectedDiagnosis {
  const char* fault_kind;
  const char* message_fragment;
};

inline TestKernel add_expected_diagnosis(ExpectedDiagnosis expected, TestKernel kernel) {
  kernel.expected_fault_kind = expected.fault_kind;
  kernel.message_fragment = expected.message_fragment;
  return kernel;
}

inline TestKernel make_faulty_kernel(const char* name, const Contract& contract, ExpectedDiagnosis expected,
                                     ForceFunction forces) {
  return add_expected_diagnosis(expected, {name, contract, std::move(forces)});
}

/// A direct sum whose fault is a modification of each Interaction.
template <class Real, class Modifier>
TestKernel make_pair_fault(const char* name, ExpectedDiagnosis expected, Modifier modify_pair) {
  return make_faulty_kernel(name, std::is_same_v<Real, float> ? f32_contract : f64_contract, expected,
                            make_modified_direct_sum<Real>(modify_pair));
}

}  // namespace plumbline::test
