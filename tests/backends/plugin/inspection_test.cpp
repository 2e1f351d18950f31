#include "properties/suite/suite.hpp"
#include "tests/backends/plugin/plugin_fixture.hpp"

namespace plumbline::backends {
namespace {

using Inspection = PluginFixture;

TEST_F(Inspection, CrashAtLargestSizeIsRecordedAsForceEvaluation) {
  const auto kernel = open_c_plugin("if (p->n > 1024) abort();");

  const properties::SuiteResult result =
      properties::Suite({}).replay_test_case(*kernel, "inspection", {.kind = properties::CaseKind::rerun});

  ASSERT_TRUE(result.check_results.at(0).failure);
  EXPECT_EQ(result.check_results.at(0).failure->failing_case.kind, properties::CaseKind::forces);
}

}  // namespace
}  // namespace plumbline::backends
