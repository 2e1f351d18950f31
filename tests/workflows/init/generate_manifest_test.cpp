#include "workflows/init/generate_manifest.hpp"

#include "backends/device/kernel_config.hpp"
#include "tests/backends/device/fixture/device_test.hpp"
#include "tests/fixtures/program.hpp"
#include "workflows/init/name_heuristics.hpp"

namespace plumbline::test {
namespace {

using backends::BackendKind;
using testing::ElementsAre;

std::string generate_manifest(std::string_view source, const std::string& source_path = "source.txt") {
  return workflows::generate_manifest(source, {.source_path = source_path});
}

class ManifestGenerator : public DeviceTest {};
class InitCommand : public DeviceTest {};

TEST(NameHeuristics, RecognizesCommonParameterNames) {
  const std::vector<std::pair<std::string, std::string>> test_cases{
      {"g_nBodies", "n"}, {"numTiles", "?"},     {"softeningSquared", "eps2"},
      {"EPS2", "eps2"},   {"params.eps", "eps"}, {"u_dt", "dt"},
      {"g", "G"},         {"g_const", "G"},      {"c_G", "G"},
      {"", "?"},
  };

  for (const auto& [name, expected] : test_cases)
    EXPECT_EQ(workflows::infer_parameter_quantity(name), expected) << name;
}

TEST(NameHeuristics, RecognizesVectorsAndComponents) {
  EXPECT_THAT(workflows::infer_body_quantities("d_positions"), ElementsAre("x", "y", "z"));
  EXPECT_THAT(workflows::infer_body_quantities("vel_y"), ElementsAre("vy"));
  EXPECT_THAT(workflows::infer_body_quantities("forcez"), ElementsAre("az"));
  EXPECT_THAT(workflows::infer_body_quantities("weights"), ElementsAre());
}

TEST_F(ManifestGenerator, OpenClManifestMatchesExample) {
  const Problem problem = make_collinear_problem(70);
  kernel_text = read_example_kernel(BackendKind::opencl);
  const Field expected = open_kernel()->compute_forces(problem);

  kernel_text.manifest = generate_manifest(kernel_text.source);

  EXPECT_EQ(open_kernel()->compute_forces(problem).acceleration, expected.acceleration);
}

TEST_F(ManifestGenerator, GlslManifestMatchesExampleOnceMacroIsDefined) {
  const Problem problem = make_collinear_problem(70);
  const StepParameters step_parameters{.dt = 1, .step_count = 2};
  kernel_text = read_example_kernel(BackendKind::glsl);
  const State expected = open_kernel()->advance_state(problem, step_parameters);

  kernel_text.manifest = generate_manifest(kernel_text.source);
  edit_manifest("# TILE = \"?\"", "TILE = 64");

  EXPECT_EQ(open_kernel()->advance_state(problem, step_parameters).bodies, expected.bodies);
}

TEST_F(ManifestGenerator, ParsesCudaTemplatesStructsSymbolsAndConstants) {
  const std::string manifest = generate_manifest(R"(
      #define SOFTENING 1e-9f
      typedef struct { float x, y, z, vx, vy, vz; } Body;
      __constant__ float c_G;
      template <int Tile> __global__ __launch_bounds__(256)
      void advance(Body* p, float deltaTime, int numBodies, int mode) { r2 = d * d + SOFTENING; })");

  EXPECT_THAT(manifest, AllOf(HasSubstr("kind = \"cuda\""),
                              HasSubstr("entry = \"advance<{?}>\"  # CHECK: Tile"), HasSubstr("c_G = \"G\""),
                              HasSubstr("p = { fields = \"x y z vx vy vz\", role = \"updated\" }"),
                              HasSubstr("fixed_eps2 = 1e-09"), HasSubstr("fixed_mass = 1"),
                              HasSubstr("\"dt\",  # float deltaTime"), HasSubstr("\"?\",  # int mode")));
}

TEST_F(ManifestGenerator, ExpandsMacrosAndInfersStructOfArraysLayout) {
  const std::string manifest = generate_manifest(R"(
      #define IN const * restrict
      kernel void f(global double4 IN pos_x, global double4 IN mass, global double4* accX, global double4* pot) {})",
                                                 "f.cl");

  EXPECT_THAT(manifest, AllOf(HasSubstr("precision = \"f64\""), HasSubstr("pad = 4"),
                              HasSubstr("pos_x = { fields = \"x\" }"),
                              HasSubstr("accX = { fields = \"ax\" }"), HasSubstr("potential = true")));
}

TEST_F(ManifestGenerator, DistinguishesEpsFromEps2ByUsage) {
  const auto generate_for_expression = [](const std::string& expression) {
    return generate_manifest(
        "__kernel void f(__global float4* pos, __global float4* acc, float soft) { r2 = " + expression +
        "; }");
  };

  EXPECT_THAT(generate_for_expression("dot(d, d) + soft"), HasSubstr("\"eps2\","));
  EXPECT_THAT(generate_for_expression("dot(d, d) + soft * soft"), HasSubstr("\"eps\","));
}

TEST_F(ManifestGenerator, InfersPointerStructGroupSizeAndZeroedOutput) {
  const std::string manifest = generate_manifest(R"(
      #define BLOCK_SIZE 256
      struct Bodies { double *x, *y, *z, *mass; size_t n; };
      __global__ void f(Bodies in, double* forces, double* phi) {
        atomicAdd(&forces[3 * i], fx); phi[i] = 0; phi[i] += p;
      })");

  EXPECT_THAT(manifest, AllOf(HasSubstr(R"x(["in_x", "in_y", "in_z", "in_mass", "u64(n)"],)x"),
                              HasSubstr(R"(in_mass = { fields = "m" })"), HasSubstr("group = 256"),
                              HasSubstr(R"(forces = { fields = "ax ay az", role = "zeroed" })"),
                              HasSubstr(R"(phi = { fields = "potential" })")));
}

TEST_F(ManifestGenerator, PlaceholderForUnknownParameterIsRejectedOnRead) {
  kernel_text.source = "__kernel void f(__global float4* pos, __global float4* acc, float factor) {}";

  kernel_text.manifest = generate_manifest(kernel_text.source);

  EXPECT_THAT([&] { backends::device::read_kernel_config(write_and_read_manifest()); },
              ThrowsMessage<InputError>(HasSubstr("is a placeholder")));
}

TEST_F(ManifestGenerator, SourceWithoutKernelIsRejected) {
  EXPECT_THAT([] { generate_manifest("not source code"); },
              ThrowsMessage<InputError>(HasSubstr("contains no OpenCL or CUDA kernel")));
}

TEST_F(ManifestGenerator, TruncatedSourceGivesManifestOrInputError) {
  for (const BackendKind kind : {BackendKind::opencl, BackendKind::glsl}) {
    const std::string source = read_example_kernel(kind).source;
    for (std::size_t length = 0; length < source.size(); length += 3) {
      try {
        EXPECT_THAT(generate_manifest(source.substr(0, length)), HasSubstr("[[pass]]"));
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), HasSubstr("source.txt"));
      }
    }
  }
}

TEST_F(InitCommand, WritesAndPrintsPluginManifest) {
  const ProcessResult result =
      run_plumbline({"init", get_source_path("examples/plugin/kernel.c")}, directory.path());

  EXPECT_EQ(result.exit_status, 0) << result.standard_error;
  EXPECT_EQ(result.standard_output, directory.read("kernel.toml"));
  EXPECT_EQ(backends::read_manifest(directory.path() / "kernel.toml").kind, BackendKind::plugin);
}

TEST_F(InitCommand, AcceptsSourceAfterEntryList) {
  const ProcessResult result = run_plumbline(
      {"init", "--entry", "advance", get_source_path("examples/cuda/nbody.cu")}, directory.path());

  EXPECT_EQ(result.exit_status, 0) << result.standard_error;
}

TEST_F(InitCommand, NeverOverwritesManifest) {
  const auto source_path =
      directory.write("my \"kernel\".cl", read_example_kernel(BackendKind::opencl).source);
  directory.write("kernel.toml", "existing content");

  EXPECT_EQ(run_plumbline({"init", source_path}, directory.path()).exit_status, 0);
  EXPECT_EQ(run_plumbline({"init", source_path}, directory.path()).exit_status, 2);

  EXPECT_EQ(directory.read("kernel.toml"), "existing content");
  EXPECT_THAT(backends::read_manifest(directory.path() / "my \"kernel\".toml").sources.files,
              testing::SizeIs(1));
}

}  // namespace
}  // namespace plumbline::test
