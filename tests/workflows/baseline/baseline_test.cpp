#include "workflows/baseline/baseline.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "reports/text_report.hpp"
#include "support/errors.hpp"
#include "tests/fixtures/third_party_sources.hpp"

namespace plumbline::workflows {
namespace {

using properties::Verdict;
using reports::KernelResult;
using test::replace_text;
using testing::HasSubstr;
using testing::ThrowsMessage;

KernelResult make_passing_result(const char* name, double error, Verdict census = Verdict::pass) {
  return {.info = {.name = name},
          .suite_result = {Verdict::pass,
                           {{.check = "dense", .measurements = {{"rms", error, true}, {"noise", 1 / error}}},
                            {.check = "census", .verdict = census, .detail = "too small"}}}};
}

KernelResult apply_baseline(KernelResult result) {
  BaselineFile baseline;
  baseline.record_entry(make_baseline_entry(make_passing_result("k", 1e-8)));
  compare_with_baseline(result, BaselineFile::parse(baseline.format_text(), "b.toml"),
                        default_max_error_growth);
  return result;
}

TEST(BaselineRule, FailsIfErrorHasDoubled) {
  EXPECT_TRUE(apply_baseline(make_passing_result("k", 1.99e-8)).has_passed());
  EXPECT_TRUE(apply_baseline(make_passing_result("k", 1e-12)).has_passed());
  EXPECT_THAT(format_cause(apply_baseline(make_passing_result("k", 2.01e-8))),
              HasSubstr("dense/rms from 1e-08 to 2.01e-08"));
}

TEST(BaselineRule, FailsIfCheckNoLongerRuns) {
  KernelResult without_census = make_passing_result("k", 1e-8);
  without_census.suite_result.check_results.pop_back();

  EXPECT_THAT(format_cause(apply_baseline(make_passing_result("k", 1e-8, Verdict::skip))),
              HasSubstr("census used to pass and is now skipped"));
  EXPECT_TRUE(apply_baseline(make_passing_result("k", 1e-8, Verdict::uninformative)).has_passed());
  EXPECT_TRUE(apply_baseline(without_census).has_failed());
}

TEST(BaselineRule, FailsIfRecordedErrorIsNotMeasured) {
  EXPECT_EQ(format_cause(apply_baseline(make_passing_result("k", NAN))),
            "dense/rms is recorded but not measured");
}

TEST(BaselineRule, RecordsLimitsAndFailsIfCasesNoLongerFitDevice) {
  KernelResult limited = make_passing_result("k", 1e-8);
  limited.suite_result.check_results[0].device_limit_count = 3;
  BaselineFile baseline;
  baseline.record_entry(make_baseline_entry(limited));

  EXPECT_THAT(format_cause(apply_baseline(limited)), HasSubstr("capacity went from 0 to 3"));
  EXPECT_THAT(baseline.format_text(), HasSubstr("3 cases beyond the device's capacity"));
  compare_with_baseline(limited, BaselineFile::parse(baseline.format_text(), "b.toml"),
                        default_max_error_growth);
  EXPECT_TRUE(limited.has_passed());
}

TEST(BaselineRule, EntriesAreKeyedByDeviceClassAndMode) {
  KernelResult thorough = make_passing_result("k", 1e-8);
  thorough.thorough = true;
  KernelResult on_gpu = make_passing_result("k", 1e-8);
  on_gpu.info.device_class = DeviceClass::gpu;

  EXPECT_THAT(format_cause(apply_baseline(on_gpu)),
              HasSubstr("no entry for this kernel on device class gpu"));
  EXPECT_THAT(format_cause(apply_baseline(thorough)), HasSubstr("on device class cpu with --thorough"));
}

TEST(BaselineFile, RecordingPreservesOtherEntriesAndComments) {
  BaselineFile first;
  first.record_entry(make_baseline_entry(make_passing_result("a", 1e-8)));
  first.record_entry(make_baseline_entry(make_passing_result("b", 2e-8)));
  std::string edited = replace_text(first.format_text(), "2.00e-08", "0.00000002  # by hand");
  edited = replace_text(edited, "[[kernel]]\nname = \"b\"", "# About b.\n[[kernel]]\nname = \"b\"");

  BaselineFile second = BaselineFile::parse(edited, "b.toml");
  second.record_entry(make_baseline_entry(make_passing_result("a", 3e-8)));

  EXPECT_EQ(second.format_text(), replace_text(edited, "1.00e-08", "3.00e-08"));
}

TEST(BaselineFile, RejectsCorruptFileWithCause) {
  BaselineFile baseline;
  baseline.record_entry(make_baseline_entry(make_passing_result("a", 1e-8)));
  baseline.record_entry(make_baseline_entry(make_passing_result("b", 2e-8)));
  const auto expect_rejected = [&](const char* from, const char* to, const char* message) {
    EXPECT_THAT([&] { BaselineFile::parse(replace_text(baseline.format_text(), from, to), "b.toml"); },
                ThrowsMessage<InputError>(HasSubstr(message)));
  };

  expect_rejected("version = 1", "version = 7", "version = 7; this release reads");
  expect_rejected("1.00e-08", "inf", "expected a finite value");
  expect_rejected("name = \"b\"", "name = \"a\"", "two entries");
}

}  // namespace
}  // namespace plumbline::workflows
