#include "tests/backends/plugin/plugin_fixture.hpp"

namespace plumbline::backends {
namespace {

class MemoryLimit : public PluginFixture {
 protected:
  /// `function_body` can call leak_memory(). That maps the same 16 MiB again, which adds to the resident size
  /// without using more physical memory.
  std::unique_ptr<WorkerKernel> open_leaking_plugin(const std::string& function_body) const {
    directory.write("k.c", make_source(function_body, R"(#include <sys/mman.h>
        #include <unistd.h>
        static void leak_memory(void) {
          static int file;
          if (!file && ftruncate(file = memfd_create("", 0), 1 << 24)) _exit(1);
          mmap(0, 1 << 24, PROT_READ, MAP_SHARED | MAP_POPULATE, file, 0);
        })"));
    return open_plugin(write_manifest("source = 'k.c'\ndefines = '_GNU_SOURCE'\ntimeout = 100"));
  }
};

TEST_F(MemoryLimit, StopsKernelDuringCall) {
  const auto kernel = open_leaking_plugin("for (;;) leak_memory(), usleep(1000);");

  EXPECT_THAT([&] { compute_first_output(*kernel); },
              throws_fault(KernelFault::Kind::hang, "kept allocating memory"));
}

TEST_F(MemoryLimit, DetectsLeakAcrossShortCalls) {
  const auto kernel = open_leaking_plugin("leak_memory(), usleep(1000);");
  const auto run_many_calls = [&] {
    for (int call = 0; call < 1000; ++call) compute_first_output(*kernel);
  };

  EXPECT_THAT(run_many_calls, throws_error<KernelFault>("kept allocating memory"));
}

using Timeout = PluginFixture;

TEST_F(Timeout, GrowsWithBodyCount) {
  const auto kernel = open_c_plugin("usleep(700000);", "timeout = 0.2");

  EXPECT_THAT([&] { kernel->compute_forces(make_problem(2)); }, throws_error<KernelFault>("hung"));
  EXPECT_NO_THROW(kernel->compute_forces(make_problem(10'000)));
}

TEST_F(Timeout, GpuSanitizerRunUsesSimulatorTimePerPair) {
  directory.write("k.c", make_source("if (p->n > 2) usleep(500000);", R"(#include <unistd.h>
      void plumbline_describe(plumbline_description* description) { description->gpu = 1; })"));
  const auto kernel = open_plugin(write_manifest("source = 'k.c'\ntimeout = 0.2"));
  compute_first_output(*kernel);

  EXPECT_NO_THROW(kernel->run_sanitizer(make_problem(600), 1, false));
  EXPECT_THAT([&] { kernel->compute_forces(make_problem(600)); }, throws_error<KernelFault>("hung"));
}

TEST_F(Timeout, GrowsWithMeasuredTimePerPair) {
  const auto kernel = open_c_plugin("usleep(5 * p->n * p->n);", "timeout = 0.3");
  ASSERT_THAT([&] { kernel->compute_forces(make_problem(450)); }, throws_error<KernelFault>("hung"));

  kernel->compute_forces(make_problem(100));

  EXPECT_NO_THROW(kernel->compute_forces(make_problem(450)));
}

}  // namespace
}  // namespace plumbline::backends
