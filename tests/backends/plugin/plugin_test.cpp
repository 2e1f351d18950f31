#include <cfenv>
#include <cmath>

#include "support/subprocess.hpp"
#include "tests/backends/plugin/plugin_fixture.hpp"

namespace plumbline::backends {
namespace {

using Plugin = PluginFixture;

TEST_F(Plugin, ExampleMatchesTwoBodyClosedForm) {
  const auto kernel = open_plugin(read_manifest(test::get_source_path("examples/plugin/kernel.toml")));

  const Field field = kernel->compute_forces(
      {.bodies = {{.mass = 1}, {.position = {2, 0, 0}, .mass = 4}}, .potential_requested = true});

  EXPECT_EQ(field.acceleration[0], (Vec3{1, 0, 0}));
  EXPECT_THAT(field.potential, testing::ElementsAre(-2, -0.5));
  EXPECT_GT(field.timing.seconds, 0);
  EXPECT_EQ(kernel->get_info().device, list_devices(BackendKind::plugin).at(0).name);
}

TEST_F(Plugin, OutputsAreNanAtStartOfEveryCall) {
  const auto kernel = open_c_plugin("if (p->n == 3) { f->acceleration[8] = 1; f->potential[2] = 1; }");
  kernel->compute_forces(make_problem(3));

  const Field field = kernel->compute_forces(make_problem(2));

  EXPECT_TRUE(std::isnan(field.acceleration[1].z));
  EXPECT_TRUE(std::isnan(field.potential[1]));
}

TEST_F(Plugin, LargeArraysAreTransferredIntact) {
  const auto kernel = open_c_plugin(
      "memcpy(f->acceleration, p->position, 24 * p->n); memcpy(f->potential, p->mass, 8 * p->n);");
  const Problem problem = make_problem(300'001);

  const Field field = kernel->compute_forces(problem);

  EXPECT_TRUE(std::ranges::equal(field.acceleration, problem.bodies, {}, {}, &Body::position));
  EXPECT_TRUE(std::ranges::equal(field.potential, problem.bodies, {}, {}, &Body::mass));
}

TEST_F(Plugin, SupportsStepOnlyKernelWithDeviceDescription) {
  directory.write("k.c", R"(#include "plumbline/kernel.h"
    void plumbline_describe(plumbline_description* d) { d->device = "Test device"; d->simulated = 1; }
    int plumbline_step(const plumbline_problem* p, plumbline_state* s) {
      for (uint64_t i = 0; i < 3 * p->n; ++i) s->position[i] += s->steps * s->dt * s->velocity[i];
      s->seconds = 7;
      return 0;
    })");
  const auto kernel = open_plugin(write_manifest("source = 'k.c'", "scheme = 'euler'"));

  const State state = kernel->advance_state(make_problem(2), {.dt = 0.5, .step_count = 3});

  EXPECT_EQ(state.bodies[1], (Body{.position = {2.5, 2, 3}, .velocity = {1, 0, 0}, .mass = 2}));
  EXPECT_EQ(state.timing.device_seconds, 7);
  EXPECT_FALSE(kernel->get_info().has_forces);
  EXPECT_EQ(kernel->get_info().device, "Test device");
  EXPECT_EQ(kernel->get_info().device_class, DeviceClass::simulated);
  EXPECT_THAT([&] { open_plugin(write_manifest("source = 'k.c'")); },
              throws_error<InputError>("needs a scheme"));
}

TEST_F(Plugin, UnavailableDescriptionIsMissingDeviceError) {
  directory.write("k.c", make_source("", R"(
      void plumbline_describe(plumbline_description* d) { d->unavailable = "no FPGA"; })"));

  EXPECT_THAT([&] { open_plugin(write_manifest("source = 'k.c'")); },
              throws_error<MissingDeviceError>("no FPGA"));
}

TEST_F(Plugin, OpenMpUsesRequestedThreadCount) {
  directory.write("k.cpp", make_source("f->acceleration[0] = omp_get_max_threads();", "#include <omp.h>"));

  EXPECT_EQ(compute_first_output(*open_plugin(write_manifest("source = 'k.cpp'"), {.thread_count = 3})), 3);
}

TEST_F(Plugin, LinksFortranWithC) {
  directory.write("m.f90", R"(module m
      contains
      real(8) function get_value() bind(c)
        get_value = 42
      end function
    end module
  )");
  directory.write("k.c", make_source("f->acceleration[0] = get_value();", "double get_value(void);"));

  EXPECT_EQ(compute_first_output(*open_plugin(write_manifest("sources = ['k.c', 'm.f90']"))), 42);
  EXPECT_FALSE(exists(directory.path() / "m.mod"));
}

TEST_F(Plugin, LoadsUserBuiltLibrary) {
  directory.write("k.c", make_source("f->acceleration[0] = 5;"));
  const ProcessCommand compile_command{
      .arguments = {"cc", "-shared", "-fPIC", "-I", test::get_source_path("include"), "k.c", "-o", "libk.so"},
      .working_directory = directory.path()};
  ASSERT_EQ(run_process(compile_command).exit_status, 0);

  EXPECT_EQ(compute_first_output(*open_plugin(write_manifest("library = 'libk.so'"))), 5);
  EXPECT_THAT([&] { open_plugin(write_manifest("library = 'k.c'")); },
              throws_error<InputError>("cannot load the kernel"));
}

TEST_F(Plugin, MissingEntryPointIsInputError) {
  directory.write("k.cpp", "int plumbline_forces(void*, void*) { return 0; }");

  EXPECT_THAT([&] { open_plugin(write_manifest("source = 'k.cpp'")); },
              throws_error<InputError>("extern \"C\""));
}

TEST_F(Plugin, RoundingModeIsRestoredAndOutputIsCaptured) {
  const auto kernel =
      open_c_plugin("f->acceleration[0] = fegetround(); fesetround(FE_UPWARD); printf(\"hello\");");

  compute_first_output(*kernel);

  EXPECT_EQ(compute_first_output(*kernel), FE_TONEAREST);
  EXPECT_EQ(kernel->take_output(), "hellohello");
}

TEST_F(Plugin, RestartResetsStaticVariables) {
  const auto kernel = open_c_plugin("static int call_count; f->acceleration[0] = ++call_count;");
  compute_first_output(*kernel);
  ASSERT_EQ(compute_first_output(*kernel), 2);

  kernel->restart();

  EXPECT_EQ(compute_first_output(*kernel), 1);
}

TEST_F(Plugin, AdditionToGuardBandIsDetectedWithoutSanitizer) {
  const auto kernel = open_c_plugin("f->acceleration[-2] += 1;");

  EXPECT_THAT([&] { compute_first_output(*kernel); },
              throws_error<KernelFault>("wrote out of bounds, at acceleration[-2]"));
}

TEST_F(Plugin, ThrownExceptionIsKernelFault) {
  directory.write("k.cpp", make_source("throw std::bad_alloc();", "#include <new>"));
  const auto kernel = open_plugin(write_manifest("source = 'k.cpp'"));

  EXPECT_THAT([&] { compute_first_output(*kernel); },
              throws_error<KernelFault>("threw an exception: std::bad_alloc"));
}

}  // namespace
}  // namespace plumbline::backends
