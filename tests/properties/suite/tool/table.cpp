// Prints docs/matrix.md: which check catches which fault.
#include <fmt/core.h>

#include <algorithm>

#include "cli/parser/command.hpp"
#include "properties/execution/check_context.hpp"
#include "support/parallel.hpp"
#include "tests/properties/suite/tool/customary.hpp"
#include "tests/test_kernels/held_out.hpp"
#include "tests/test_kernels/test_kernel.hpp"
#include "tests/test_kernels/trees/trees.hpp"

namespace plumbline::test {
namespace {

using properties::Verdict;

struct Row {
  TestKernel specimen;
  properties::SuiteResult assessment;
  std::array<bool, customary_checks.size()> fails_customary{};

  bool faulty() const { return !specimen.fault.empty(); }

  bool fails(std::string_view check) const {
    return std::ranges::any_of(assessment.findings, [&](const properties::CheckResult& finding) {
      return finding.check == check && finding.verdict == Verdict::fail;
    });
  }

  const properties::Diagnosis* diagnosis() const {
    const properties::CheckResult* failed = assessment.leading_failure();
    return failed == nullptr ? nullptr : &*failed->failure->diagnosis;
  }
};

void fill(Row& row, const properties::Suite& suite) {
  InProcessKernel kernel(row.specimen);
  row.assessment = suite.assess(kernel);
  for (std::size_t index = 0; index < customary_checks.size(); ++index) {
    kernel.restart();
    try {
      row.fails_customary[index] = !customary_checks[index].passes(kernel);
    } catch (const std::runtime_error&) {
      row.fails_customary[index] = true;  // A crash, or a run that flew apart.
    }
  }
}

template <class Fails>
void print_counts(std::string_view name, const std::vector<Row>& rows, Fails fails) {
  const auto count = [&](bool faulty) {
    return std::ranges::count_if(rows, [&](const Row& row) { return row.faulty() == faulty && fails(row); });
  };
  fmt::print("| {} | {} | {} |\n", name, count(true), count(false));
}

void print_summary(const std::vector<Row>& rows) {
  const auto faulty = std::ranges::count_if(rows, &Row::faulty);
  const auto named = std::ranges::count_if(rows, [](const Row& row) {
    return row.diagnosis() != nullptr && row.diagnosis()->fault == row.specimen.fault &&
           row.specimen.fault != "unknown" && row.specimen.fault != "special-input";
  });
  fmt::print(
      "# Which check catches which fault\n\nMade by `build/plumbline-matrix table > docs/matrix.md`, from "
      "the "
      "{} faulty and {} correct kernels in `tests/`.\nThe customary checks use Plummer spheres in N-body "
      "units, of 4096 bodies (512 for the drift) with eps = 0.05.\n\n"
      "| Check | Faulty kernels caught | False alarms |\n|---|---|---|\n",
      faulty, std::ssize(rows) - faulty);
  print_counts("**`plumbline check`**", rows,
               [](const Row& row) { return row.assessment.verdict == Verdict::fail; });
  for (std::size_t index = 0; index < customary_checks.size(); ++index) {
    print_counts(customary_checks[index].name, rows,
                 [&](const Row& row) { return row.fails_customary[index]; });
  }
  fmt::print(
      "\nThe diagnosis names the right kind of fault for {} of the {}; `special-input` and `unknown` do not "
      "count.\n",
      named, faulty);
}

void print_checks(const std::vector<Row>& rows) {
  fmt::print(
      "\n## The checks\n\n| | Check | What it holds the kernel to | Caught | False alarms "
      "|\n|---|---|---|---|---|\n");
  int number = 0;
  for (const properties::Check& check : properties::all_checks()) {
    print_counts(fmt::format("{} | `{}` | {}", ++number, check.name, check.summary), rows,
                 [&](const Row& row) { return row.fails(check.name); });
  }
}

void print_faults(const std::vector<Row>& rows) {
  fmt::print(
      "\n## The faults\n\nEach mark is one check, in the order above and in groups of five; `x` caught the "
      "fault.\n\n| Faulty kernel | Checks | Customary | Diagnosis |\n|---|---|---|---|\n");
  for (const Row& row : rows) {
    if (!row.faulty()) continue;
    std::string marks;
    for (const properties::Check& check : properties::all_checks()) {
      if (marks.size() % 6 == 5) marks += ' ';
      marks += row.fails(check.name) ? 'x' : '.';
    }
    std::string customary;
    for (const bool failed : row.fails_customary) customary += failed ? 'x' : '.';
    fmt::print("| {} | `{}` | `{}` | {} |\n", row.specimen.name, marks, customary,
               row.diagnosis() != nullptr ? row.diagnosis()->sentence : "not caught");
  }
}

class Table : public gate::Command {
 public:
  std::vector<gate::Argument> arguments() override { return {}; }

  gate::Exit run() override {
    std::vector<Row> rows;
    for (const auto group : {list_faulty_kernels, unforeseen_faults, faulty_trees, list_correct_kernels,
                             unforeseen_correct, correct_trees}) {
      for (TestKernel& specimen : group()) rows.push_back({.specimen = std::move(specimen)});
    }
    const properties::Suite suite({.keep_going = true});
    parallel_for(rows.size(), [&](std::size_t index) { fill(rows[index], suite); });
    print_summary(rows);
    print_checks(rows);
    print_faults(rows);
    return gate::Exit::ok;
  }
};

const bool registered = gate::register_command({"table",
                                                "Print the matrix of check against fault as Markdown",
                                                {"plumbline-matrix table > docs/matrix.md"},
                                                std::make_unique<Table>()});

}  // namespace
}  // namespace plumbline::test
