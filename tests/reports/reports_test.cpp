#include "reports/report_formats.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "reports/plot.hpp"
#include "reports/text_report.hpp"
#include "support/subprocess.hpp"
#include "support/text.hpp"
#include "support/version.hpp"
#include "tests/fixtures/directories.hpp"

namespace plumbline::reports {
namespace {

using properties::Verdict;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

KernelResult make_simulated_pass() {
  const properties::TrajectorySeries trajectory{
      "kepler", {0, 1}, {0, 1e-3}, {0, 1e-3}, {0, NAN}, {0, 0}, {{{0, 0, 0}, {1, 1, 0}}}};
  return {.info = {.name = "simulated-kernel",
                   .device = "simulator",
                   .driver = "driver 7",
                   .device_class = DeviceClass::simulated},
          .source_hash = "abc123",
          .suite_result = {Verdict::pass,
                           {{.check = "dense",
                             .max_error_ratio = 0.25,
                             .largest_body_count = 257,
                             .trajectory_series = {trajectory}},
                            {.check = "free-runs", .verdict = Verdict::uninformative, .detail = "chaos"}}},
          .speed = SpeedSample{4096, 1e9, {1e-7, 1e-6, 1e-5}}};
}

/// The name and output contain markup, an escape sequence and invalid UTF-8.
KernelResult make_failure_with_markup() {
  const properties::Diagnosis diagnosis{properties::FaultKind::missing_sources,
                                        "the tail is lost",
                                        "N = 257",
                                        {"n_multiple = 256"},
                                        257,
                                        {{0, 257, 256, 257, 0}}};
  return {
      .info = {.name = "<b>a|b</b> & \"c\"", .device = "cpu"},
      .suite_result = {Verdict::fail,
                       {{.check = "dense",
                         .verdict = Verdict::fail,
                         .max_error_ratio = HUGE_VAL,
                         .failure =
                             properties::Failure{{}, properties::Mismatch{"ax", 3, 1, 2, 0.5}, diagnosis}}}},
      .kernel_output = "\x1b[31m</pre> ]]> \xff\n```\n# é",
      .replay_command = "plumbline replay f.toml"};
}

RunResult make_mixed_run() {
  RunResult run = start_run(42, false);
  run.kernels = {make_simulated_pass(),
                 make_failure_with_markup(),
                 {.info = {.name = "absent"}, .skip_reason = "no device"},
                 {.info = {.name = "broken"}, .error_message = "k.c:3: expected ';' before '<'"}};
  return run;
}

ProcessResult run_xmllint(std::vector<std::string> arguments) {
  const test::TemporaryDirectory directory;
  arguments.insert(arguments.begin(),
                   {"xmllint", directory.write("r.xml", format_junit_report(make_mixed_run()))});
  return run_process({.arguments = arguments});
}

TEST(TextReport, FailureStartsWithCauseAndEndsWithReplayCommand) {
  KernelResult result = make_failure_with_markup();
  result.info.name = "mine";
  result.kernel_output.clear();

  EXPECT_THAT(format_kernel_result(result),
              testing::StartsWith("mine: FAIL  the tail is lost\n"
                                  "  smallest case: N = 257\n"
                                  "  body 3, ax: expected 1, actual 2, bound 0.5\n"));
  EXPECT_THAT(format_kernel_result(result),
              HasSubstr("[contract]:\n    n_multiple = 256\n  replay: plumbline replay f.toml\n"));
  EXPECT_EQ(format_summary(make_mixed_run()),
            "1 passed (1 simulated), 1 failed, 1 skipped, 1 not checked because of an error");
}

TEST(RunResult, PassRequiresEveryNamedKernel) {
  const auto kernels = make_mixed_run().kernels;

  EXPECT_EQ(RunResult{.kernels = {kernels[2]}}.get_status(), KernelStatus::skip);
  EXPECT_EQ((RunResult{.kernels = {kernels[0], kernels[2]}}.get_status()), KernelStatus::skip);
  EXPECT_EQ((RunResult{.kernels = {kernels[0], kernels[2]}, .are_kernels_named = false}.get_status()),
            KernelStatus::pass);
  EXPECT_EQ((RunResult{.kernels = {kernels[0], kernels[1]}}.get_status()), KernelStatus::fail);
  EXPECT_EQ(RunResult{.kernels = kernels}.get_status(), KernelStatus::error);
}

TEST(Reports, EveryFormatStatesLimitsOfPass) {
  KernelResult result = make_simulated_pass();
  result.info.contract = {.rsqrt_ulps = 77, .n_max = 999};
  result.suite_result.check_results[0].device_limit_count = 3;
  result.suite_result.check_results[0].limits = {"no race detector"};
  const auto has_limits =
      AllOf(HasSubstr("ulps = 77"), HasSubstr("max = 999"), HasSubstr("3 cases beyond the device"),
            HasSubstr("no race detector"), HasSubstr("free-runs uninformative"));

  EXPECT_THAT(get_first_line(format_kernel_result(result)),
              AllOf(testing::StartsWith("simulated-kernel: PASS (simulated)"), has_limits));
  for (const auto report :
       {format_json_report, format_junit_report, format_markdown_report, format_html_report}) {
    EXPECT_THAT(report({.kernels = {result}}), has_limits);
  }
}

TEST(Reports, StrictContractDoesNotLimitPass) {
  const KernelResult result{.info = {.contract = {.precision = Precision::f32,
                                                  .arithmetic = Precision::f32,
                                                  .rsqrt_ulps = 1,
                                                  .potential = true}},
                            .suite_result = {Verdict::pass}};

  EXPECT_THAT(list_pass_limits(result), testing::IsEmpty());
}

TEST(Reports, EveryFormatRecordsProvenanceAndSimulation) {
  for (const auto report :
       {format_json_report, format_junit_report, format_markdown_report, format_html_report}) {
    EXPECT_THAT(report(make_mixed_run()),
                AllOf(HasSubstr("42"), HasSubstr(std::string(get_version())), HasSubstr("driver 7"),
                      HasSubstr("abc123"), HasSubstr("simulated"), HasSubstr("the tail is lost"),
                      Not(HasSubstr("\x1b")), Not(HasSubstr("\xff"))));
  }
}

TEST(Reports, JsonEncodesInfiniteRatioAsNumber) {
  EXPECT_THAT(format_json_report(make_mixed_run()), HasSubstr("\"ratio\": 1.7976931348623157e+308"));
}

TEST(Reports, JunitHasCorrectCounts) {
  const auto result = run_xmllint({"--xpath",
                                   "concat(sum(//@tests), sum(//@failures), sum(//@errors), "
                                   "sum(//@skipped), //testsuite[2]/@name)"});

  EXPECT_EQ(get_first_line(result.standard_output), "5112<b>a|b</b> & \"c\"") << result.standard_error;
}

TEST(Reports, JunitSatisfiesAntSchema) {
  const test::TemporaryDirectory directory;
  const auto dtd_path = directory.write("junit.dtd", R"(
      <!ELEMENT testsuites (testsuite*)>
      <!ELEMENT testsuite (properties, testcase*, system-out, system-err)>
      <!ATTLIST testsuite id NMTOKEN #REQUIRED package CDATA #REQUIRED name CDATA #REQUIRED
                timestamp NMTOKEN #REQUIRED hostname CDATA #REQUIRED time NMTOKEN #REQUIRED
                tests NMTOKEN #REQUIRED failures NMTOKEN #REQUIRED errors NMTOKEN #REQUIRED skipped NMTOKEN #IMPLIED>
      <!ELEMENT properties (property*)>
      <!ELEMENT property EMPTY>    <!ATTLIST property name NMTOKEN #REQUIRED value CDATA #REQUIRED>
      <!ELEMENT testcase (skipped | error | failure)?>
      <!ATTLIST testcase name CDATA #REQUIRED classname CDATA #REQUIRED time NMTOKEN #REQUIRED>
      <!ELEMENT skipped (#PCDATA)> <!ATTLIST skipped message CDATA #IMPLIED>
      <!ELEMENT error (#PCDATA)>   <!ATTLIST error type CDATA #REQUIRED message CDATA #IMPLIED>
      <!ELEMENT failure (#PCDATA)> <!ATTLIST failure type CDATA #REQUIRED message CDATA #IMPLIED>
      <!ELEMENT system-out (#PCDATA)>
      <!ELEMENT system-err (#PCDATA)>)");

  const auto result = run_xmllint({"--noout", "--dtdvalid", dtd_path});

  EXPECT_EQ(result.exit_status, 0) << result.standard_error;
  EXPECT_THAT(format_junit_report(make_mixed_run()),
              testing::ContainsRegex("timestamp=\"[0-9-]{10}T[0-9:]{8}\""));
}

TEST(Reports, MarkdownEscapesNamesAndOutput) {
  EXPECT_THAT(
      format_markdown_report(make_mixed_run()),
      AllOf(HasSubstr(R"(| \<b\>a\|b\</b\> \& "c" | **FAIL** |)"), HasSubstr("\n      ```\n      # é\n")));
}

TEST(Reports, HtmlContainsPlotsAndNoExternalResources) {
  const std::string page = format_html_report(make_mixed_run());

  for (const char* title : {"Speed against accuracy", "Faulty pairs at N = 257", "Trajectory of kepler",
                            "Orbits", "Energy drift", "Momentum drift", "&lt;b&gt;a|b"}) {
    EXPECT_THAT(page, HasSubstr(title));
  }
  EXPECT_THAT(page, Not(testing::ContainsRegex("<script|<link|src=|url\\(|http:|https:|<b>a[|]|[ML]-?nan")));
}

TEST(Plot, OriginIsLowerLeftAndInvalidPointsAreOmitted) {
  const Plot plot{.y = {.logarithmic = true}, .series = {{.points = {{0, 1}, {0.5, 0}, {NAN, 5}, {1, 100}}}}};

  const PlotLayout layout = compute_layout(plot);

  EXPECT_EQ(layout.paths.at(0), "M11.1 192.6L288.9 7.4");
  EXPECT_EQ(layout.y_ticks.at(1).label, "1e1");
  EXPECT_DOUBLE_EQ(layout.y_ticks.at(1).position, plot_height / 2);
}

}  // namespace
}  // namespace plumbline::reports
