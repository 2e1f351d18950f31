// Runs the whole suite on every test kernel.
#include <gmock/gmock.h>

#include "properties/suite/suite.hpp"
#include "tests/test_kernels/held_out.hpp"
#include "tests/test_kernels/test_kernel.hpp"
#include "tests/test_kernels/trees/trees.hpp"

namespace plumbline::test {
namespace {

using properties::Verdict;
using testing::PrintToStringParamName;
using testing::ValuesIn;

class FaultyKernel : public testing::TestWithParam<TestKernel> {};

TEST_P(FaultyKernel, FailsWithExpectedDiagnosisAndReplays) {
  const properties::Suite suite({});
  InProcessKernel kernel(GetParam());

  const properties::SuiteResult result = suite.run_suite(kernel);

  ASSERT_EQ(result.verdict, Verdict::fail);
  const properties::CheckResult& failed_check = *result.find_diagnosed_failure();
  const properties::Diagnosis& diagnosis = *failed_check.failure->diagnosis;
  EXPECT_EQ(get_enum_name(diagnosis.fault), GetParam().expected_fault_kind) << diagnosis.message;
  EXPECT_THAT(diagnosis.message, testing::HasSubstr(GetParam().message_fragment));
  InProcessKernel new_kernel(GetParam());
  EXPECT_TRUE(suite.reproduces_failure(new_kernel, failed_check.check, failed_check.failure->failing_case));
}

INSTANTIATE_TEST_SUITE_P(Matrix, FaultyKernel, ValuesIn(list_faulty_kernels()), PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(HeldOut, FaultyKernel, ValuesIn(list_faulty_held_out_kernels()),
                         PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Trees, FaultyKernel, ValuesIn(list_faulty_trees()), PrintToStringParamName());

class CorrectKernel : public testing::TestWithParam<TestKernel> {};

TEST_P(CorrectKernel, PassesAllChecks) {
  InProcessKernel kernel(GetParam());

  const properties::SuiteResult result = properties::Suite({}).run_suite(kernel);

  const properties::CheckResult* failed_check = result.find_diagnosed_failure();
  EXPECT_EQ(result.verdict, Verdict::pass)
      << (failed_check ? failed_check->check + " " + failed_check->detail : "");
}

INSTANTIATE_TEST_SUITE_P(HeldOut, CorrectKernel, ValuesIn(list_correct_held_out_kernels()),
                         PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Matrix, CorrectKernel, ValuesIn(list_correct_kernels()), PrintToStringParamName());

}  // namespace
}  // namespace plumbline::test
