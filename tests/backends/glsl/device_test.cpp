#include "tests/backends/device/fixture/device_test.hpp"

#include "tests/fixtures/program.hpp"

namespace plumbline::test {
namespace {

using FaultKind = KernelFault::Kind;

constexpr std::string_view uniform_declarations = "uniform int n;\nuniform float G, eps2, dt;";

class GlslDevice : public DeviceTest {
 protected:
  GlslDevice() : DeviceTest(read_example_kernel(backends::BackendKind::glsl)) {}

  /// With G = 2, a mass of 2 at distance 1 causes an acceleration of 4.
  void expect_correct_step() const {
    Problem problem = make_collinear_problem(2);
    problem.law.eps2 = 0;
    EXPECT_EQ(open_kernel()->advance_state(problem, {.dt = 0.5}).bodies[0],
              (Body{.position = {1, 1.25, 0}, .velocity = {2, 0.5, 0}, .mass = 1}));
  }
};

TEST_F(GlslDevice, SoftwareRendererIsSlowCpuDevice) {
  const KernelInfo info = open_kernel()->get_info();

  EXPECT_EQ(info.device_class, DeviceClass::cpu);
  EXPECT_TRUE(info.is_slow);
}

TEST_F(GlslDevice, SoftwareRendererUnderLayeredDriverIsCpuDevice) {
  // Mesa's force_gl_renderer overrides the renderer string.
  const ProcessResult result =
      run_plumbline({"list"}, {}, {{"force_gl_renderer", "D3D12 (Microsoft Basic Render Driver)"}});

  EXPECT_THAT(result.standard_output, testing::ContainsRegex("cpu +D3D12"));
}

TEST_F(GlslDevice, SetsUniforms) { expect_correct_step(); }

TEST_F(GlslDevice, SetsMembersOfUniformAndStorageBlocks) {
  const std::string original_source = kernel_text.source;
  for (const std::string qualifiers : {"layout(std140) uniform", "layout(std430, binding = 3) buffer"}) {
    kernel_text.source = replace_text(original_source, uniform_declarations,
                                      qualifiers + " Settings { int n; mat4 unused; float G, eps2, dt; };");

    expect_correct_step();
  }
}

TEST_F(GlslDevice, BindsBlocksWithoutBindingPointByName) {
  for (const char* binding : {", binding = 0", ", binding = 1", ", binding = 2"}) edit_source(binding, "");
  kernel_text.manifest.erase(kernel_text.manifest.find("args"));
  kernel_text.manifest +=
      "parameters = { Bodies = 'bodies', NewBodies = 'new_bodies', velocities = 'velocities' }";

  expect_correct_step();
}

TEST_F(GlslDevice, SupportsBufferTextureAndArrayLength) {
  edit_source("layout(std430, binding = 0) readonly buffer Bodies { vec4 bodies[]; };",
              "uniform samplerBuffer bodies;");
  edit_source("bodies[min(i, n - 1)]", "texelFetch(bodies, min(i, n - 1))");
  edit_source("bodies[first + lane]", "texelFetch(bodies, first + lane)");
  edit_source("uniform int n;", "#define n velocities.length()");
  edit_manifest("n = \"n\"", "bodies = 'bodies'");

  expect_correct_step();
}

TEST_F(GlslDevice, ReplacesPlaceholdersInSource) {
  edit_source("uniform int n;", "const int n = $COUNT;");
  edit_manifest("n = \"n\"", "");
  kernel_text.manifest += "[replace]\n'$COUNT' = '{n}'\n";

  expect_correct_step();
}

TEST_F(GlslDevice, SupportsVersion460) {
  edit_source("#version 430", "#version 460 core");

  expect_correct_step();
}

TEST_F(GlslDevice, VulkanShaderRunsWithSuggestedReplacements) {
  edit_source(uniform_declarations, "layout(push_constant) uniform Push { int n; float G, eps2, dt; };");
  edit_source("binding = 0", "set = 0, binding = 0");
  EXPECT_THAT([&] { open_kernel(); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("Vulkan"), HasSubstr("[replace]"))));

  kernel_text.manifest += "[replace]\n'set = 0,' = ''\npush_constant = 'std140'\n";

  expect_correct_step();
}

TEST_F(GlslDevice, CompileErrorGivesOriginalFileAndLine) {
  edit_source("vec3 sum", "vec3 sun");

  EXPECT_THAT([&] { open_kernel(); }, ThrowsMessage<InputError>(HasSubstr("source.txt:26")));
}

TEST_F(GlslDevice, ManifestThatContradictsShaderIsRejected) {
  expect_manifests_rejected({
      {"dt = \"dt\"", "", "uses 'dt', which [parameters] does not set"},
      {"dt = \"dt\"", "dt = 'dt'\ntime_step = 'dt'", "'time_step' does not occur in the source"},
      {", \"velocities\"]", "]", "2: buffer Velocities"},
      {"threads = \"n\"", "group = 32", "the source declares a group size of 64"},
  });
}

TEST_F(GlslDevice, UninitializedAccumulatorIsNan) {
  edit_source("sum = vec3(0)", "sum");

  const State state = open_kernel()->advance_state(make_collinear_problem(2), {.dt = 1});

  EXPECT_THAT(state.bodies[0].velocity.x, testing::IsNan());
}

TEST_F(GlslDevice, DetectsOutOfBoundsWrite) {
  edit_source("if (i >= n) return;", "");

  EXPECT_THAT(
      capture_fault_message(FaultKind::out_of_bounds,
                            [&] { open_kernel()->advance_state(make_collinear_problem(3), {.dt = 1}); }),
      HasSubstr("at index 3 of 3"));
}

TEST_F(GlslDevice, SharedMemoryBeyondDeviceIsUnsupported) {
  edit_source("shared vec4 tile[TILE];", "shared vec4 tile[8192];");

  EXPECT_THAT([&] { open_kernel(); }, ThrowsMessage<UnsupportedFeatureError>(HasSubstr("shared memory")));
}

TEST_F(GlslDevice, LoopLimitIsHangForSmallInputAndOtherwiseDeviceLimit) {
  // The loop runs 333 n / 2 times for even n, and does not terminate for odd n.
  edit_source("vec3 sum = vec3(0);",
              "vec3 sum = vec3(0); for (int k = 0; k != 333 * n; k += 2) sum += sin(sum + body.xyz);");
  const auto kernel = open_kernel();
  const auto run_step = [&](std::size_t body_count) {
    kernel->advance_state(make_collinear_problem(body_count), {.dt = 1});
  };

  EXPECT_NO_THROW(run_step(300));
  EXPECT_THROW(run_step(400), DeviceLimitError);
  EXPECT_THAT(capture_fault_message(FaultKind::hang, [&] { run_step(3); }),
              HasSubstr("a loop does not terminate"));
}

}  // namespace
}  // namespace plumbline::test
