// One <testsuite> per kernel and one <testcase> per check, valid under the schemas of both Ant and Jenkins.
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <pugixml.hpp>
#include <sstream>

#include "reports/provenance.hpp"
#include "reports/report_formats.hpp"
#include "reports/text_report.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

namespace plumbline::reports {
namespace {

using properties::CheckResult;
using properties::Verdict;

void set_attribute(pugi::xml_node node, const char* attribute, std::string_view value) {
  node.append_attribute(attribute) = sanitize_text(value).c_str();
}

std::string get_host_name() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "localhost";
}

/// Many viewers show only the class name, so it includes "(simulated)".
std::string format_class_name(const KernelResult& result) {
  return result.info.name + (result.is_simulated() ? " (simulated)" : "");
}

void add_properties(pugi::xml_node properties, const RunResult& run, const KernelResult& result) {
  const auto add_property = [&](std::string_view name, std::string_view value) {
    const pugi::xml_node property = properties.append_child("property");
    set_attribute(property, "name", name);
    set_attribute(property, "value", value);
  };
  add_property("plumbline_version", get_version());
  add_property("compiler", get_compiler_version());
  add_property("seed", std::to_string(run.seed));
  add_property("thorough", run.thorough ? "true" : "false");
  add_property("snapshot", run.snapshot_description);
  add_property("limits", join_strings(list_pass_limits(result), "; "));
  for (const auto& [key, value] : list_provenance(result)) add_property(key, value);
}

pugi::xml_node add_test_case(pugi::xml_node suite, const KernelResult& result, std::string_view name) {
  const pugi::xml_node test = suite.append_child("testcase");
  set_attribute(test, "name", name);
  set_attribute(test, "classname", format_class_name(result));
  set_attribute(test, "time", "0");
  return test;
}

void set_failure(pugi::xml_node element, std::string_view type, std::string_view text) {
  set_attribute(element, "type", type);
  set_attribute(element, "message", get_first_line(text));
  element.text() = sanitize_text(text).c_str();
}

void add_check(pugi::xml_node suite, const KernelResult& result, const CheckResult& check_result) {
  pugi::xml_node test = add_test_case(suite, result, check_result.check);
  if (check_result.verdict == Verdict::fail) {
    const bool is_primary = &check_result == result.find_primary_failure();
    set_failure(
        test.append_child("failure"), check_result.check,
        is_primary ? format_cause(result) + "\n" + format_failure_details(result) : check_result.detail);
  } else if (check_result.verdict != Verdict::pass) {
    set_attribute(test.append_child("skipped"), "message",
                  fmt::format("{}: {}", get_enum_name(check_result.verdict), check_result.detail));
  }
}

void add_suite(pugi::xml_node suite, const RunResult& run, const KernelResult& result) {
  set_attribute(suite, "name", format_class_name(result));
  set_attribute(suite, "package", "plumbline");
  set_attribute(suite, "timestamp", run.start_time);
  set_attribute(suite, "hostname", get_host_name());
  set_attribute(suite, "time", fmt::format("{:.3f}", result.seconds));
  add_properties(suite.append_child("properties"), run, result);
  for (const CheckResult& check_result : result.suite_result.check_results)
    add_check(suite, result, check_result);
  if (!result.error_message.empty()) {
    set_failure(add_test_case(suite, result, "run").append_child("error"), "error", result.error_message);
  } else if (result.get_status() < KernelStatus::pass) {
    set_attribute(add_test_case(suite, result, "run").append_child("skipped"), "message",
                  format_cause(result));
  }
  const auto count_nodes = [&](const char* path) { return std::to_string(suite.select_nodes(path).size()); };
  set_attribute(suite, "tests", count_nodes("testcase"));
  set_attribute(suite, "failures", count_nodes("testcase/failure"));
  set_attribute(suite, "errors", count_nodes("testcase/error"));
  set_attribute(suite, "skipped", count_nodes("testcase/skipped"));
  suite.append_child("system-out").text() = format_kernel_result(result, Verbosity::all_checks).c_str();
  suite.append_child("system-err");
}

}  // namespace

std::string format_junit_report(const RunResult& run) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  for (std::size_t index = 0; index < run.kernels.size(); ++index) {
    const pugi::xml_node suite = suites.append_child("testsuite");
    set_attribute(suite, "id", std::to_string(index));
    add_suite(suite, run, run.kernels[index]);
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace plumbline::reports
