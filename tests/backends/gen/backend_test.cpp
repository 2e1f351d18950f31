// Runs the complete check suite on GEN kernels, through the worker process.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "backends/worker/client.hpp"
#include "model/initial_conditions.hpp"
#include "properties/suite/suite.hpp"
#include "tests/simulators/gen/kernel_sources.hpp"

namespace plumbline::backends::gen {
namespace {

using test::read_gen_isa_file;
using test::read_haxwell_kernel;
using test::replace_text;
using testing::ContainsRegex;
using testing::HasSubstr;

/// The defaults are those of the bundled kernel gen-isa.
struct KernelConfig {
  std::string source = read_gen_isa_file("step.gen");
  std::string manifest = read_gen_isa_file("kernel.toml");
  std::string device_name;
};

class GenBackend : public testing::Test {
 protected:
  std::unique_ptr<Kernel> open_test_kernel(const KernelConfig& config) const {
    directory_.write("step.gen", config.source);
    return open_kernel(read_manifest(directory_.write("kernel.toml", config.manifest)),
                       {.device = config.device_name});
  }

  /// Returns the verdict, followed after a failure by the diagnosis and the suggested manifest lines.
  std::string run_checks(const KernelConfig& config) const {
    const properties::SuiteResult suite_result = properties::Suite({}).run_suite(*open_test_kernel(config));
    std::string summary(get_enum_name(suite_result.verdict));
    if (const properties::CheckResult* check_result = suite_result.find_diagnosed_failure()) {
      const properties::Diagnosis& diagnosis = *check_result->failure->diagnosis;
      summary += fmt::format(": {}: {} {}", diagnosis.fault, diagnosis.message, diagnosis.details);
      for (const std::string& line : diagnosis.manifest_lines) summary += "\n" + line;
    }
    return summary;
  }

  /// Checks gen-isa with one occurrence of `old_text` in its source replaced.
  std::string check_mutant(const std::string& old_text, const std::string& new_text,
                           std::size_t occurrence = 0) const {
    return run_checks(
        {.source = replace_text(read_gen_isa_file("step.gen"), old_text, new_text, occurrence)});
  }

 private:
  test::TemporaryDirectory directory_;
};

TEST_F(GenBackend, BundledKernelPassesWithSeededMathError) {
  EXPECT_EQ(run_checks({.device_name = "seeded"}), "pass");
}

TEST_F(GenBackend, BundledKernelPassesWithUnfusedMad) {
  EXPECT_EQ(run_checks({.device_name = "unfused"}), "pass");
}

TEST_F(GenBackend, SeededMathErrorFailsTighterContract) {
  const std::string manifest =
      replace_text(read_gen_isa_file("kernel.toml"), "rsqrt_ulps = 4", "rsqrt_ulps = 1");

  EXPECT_THAT(run_checks({.manifest = manifest, .device_name = "seeded"}), ContainsRegex("^fail.*root"));
}

TEST_F(GenBackend, WrongRegionFails) {
  EXPECT_THAT(check_mutant("positionB4.f\n", "positionB4.f<0,1,0>\n", 2), HasSubstr("fail"));
}

TEST_F(GenBackend, MissingPredicateFails) {
  const std::string instruction = "sub(16)  fieldB6.f, fieldB6.f, mqB.f\n";

  EXPECT_THAT(check_mutant("pred(f0.1) {\n        " + instruction, instruction + "pred(f0.1) {"),
              HasSubstr("fail"));
}

TEST_F(GenBackend, OffByOneLoopBoundFails) {
  EXPECT_THAT(check_mutant("mov(1)   limit.u1, limit.u2",
                           "sub(1) limit.u1, limit.u2, 4  sub(1) limit.u2, limit.u2, 4"),
              HasSubstr("fail: missing-sources"));
  EXPECT_THAT(check_mutant("cmplt(1)(f1.0) null.u, cursor.u0, limit.u1",
                           "cmple(1)(f1.0) null.u, cursor.u0, limit.u1"),
              ContainsRegex("^fail.*step.gen:[0-9]+: the kernel read out of bounds"));
}

constexpr const char* repulsive_sign = "sign = 'repulsive'";

/// The defaults make HAXWell's kernel pass.
struct HaxwellOptions {
  int threads_per_group = 1;
  std::string padding_line = "pad = 64";
  std::string contract_lines = repulsive_sign;
  std::string group_count_expression = "ceil(n / 64)";
};

/// The manifest describes the buffers of HAXWell's host program. The kernel has no softening.
KernelConfig make_haxwell_config(const HaxwellOptions& options) {
  constexpr const char* manifest_format = R"toml(
    name = "haxwell"
    kind = "gen"
    source = "step.gen"
    {}
    [contract]
    precision = "f32"
    scheme = "kick-drift"
    fixed_eps = 0
    {}
    [buffers]
    globals = {{ values = ["u32(n)", "dt", "G"], stride = 32 }}
    position = {{ fields = "x y z m" }}
    velocity = {{ fields = "vx vy vz _" }}
    new_position = {{ fields = "x y z _", swap = "position" }}
    new_velocity = {{ fields = "vx vy vz _", swap = "velocity" }}
    [[pass]]
    args = ["globals", "position", "velocity", "new_position", "new_velocity"]
    groups = "{}"
  )toml";
  return {.source = replace_text(*read_haxwell_kernel(), "threads 64",
                                 fmt::format("threads {}", options.threads_per_group)),
          .manifest = fmt::format(manifest_format, options.padding_line, options.contract_lines,
                                  options.group_count_expression)};
}

class HaxwellKernel : public GenBackend {
 protected:
  void SetUp() override {
    if (!read_haxwell_kernel()) GTEST_SKIP() << test::requires_shared_directory;
  }

  std::string check_haxwell_kernel(const HaxwellOptions& options) const {
    return run_checks(make_haxwell_config(options));
  }
};

TEST_F(HaxwellKernel, FailsWith64ThreadsPerGroup) {
  EXPECT_THAT(
      check_haxwell_kernel(
          {.threads_per_group = 64, .padding_line = "pad = 4096", .group_count_expression = "padded / 4096"}),
      ContainsRegex("^fail.*'threads 64'.*needs 6144 bytes and has 96"));
}

TEST_F(HaxwellKernel, FailsWithoutRepulsiveSign) {
  EXPECT_THAT(check_haxwell_kernel({.contract_lines = ""}), ContainsRegex("^fail.*sign = \"repulsive\""));
}

TEST_F(HaxwellKernel, FailsWithoutPaddingForEitherGroupCountRounding) {
  EXPECT_THAT(check_haxwell_kernel({.padding_line = ""}),
              ContainsRegex("^fail.*out of bounds.*n_multiple = "));
  EXPECT_THAT(check_haxwell_kernel({.padding_line = "", .group_count_expression = "floor(n / 64)"}),
              HasSubstr("fail"));
}

TEST_F(HaxwellKernel, PassesWithPaddingOrDeclaredMultiple) {
  EXPECT_EQ(check_haxwell_kernel({}), "pass");
  EXPECT_EQ(check_haxwell_kernel(
                {.padding_line = "", .contract_lines = std::string(repulsive_sign) + "\nn_multiple = 64"}),
            "pass");
}

TEST_F(HaxwellKernel, ExecutesMoreInstructionsThanBundledKernel) {
  const auto haxwell_kernel = open_test_kernel(make_haxwell_config({}));
  const auto bundled_kernel = open_kernel(find_manifest("gen-isa"));
  Random random(1);

  for (const std::size_t body_count : {7, 65, 128, 1024, 1031}) {
    const Problem problem{.bodies =
                              round_to_precision(make_uniform_cube(body_count, random), Precision::f32)};
    const auto count_instructions = [&](Kernel& kernel) {
      return kernel.advance_state(problem, {.dt = 0.5}).timing.counters.at(0).value;
    };

    EXPECT_LT(count_instructions(*bundled_kernel), count_instructions(*haxwell_kernel)) << body_count;
  }
}

}  // namespace
}  // namespace plumbline::backends::gen
