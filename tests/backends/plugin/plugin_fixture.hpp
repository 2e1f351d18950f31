#pragma once

#include <string>

#include "backends/worker/client.hpp"
#include "tests/backends/manifest/manifest_fixture.hpp"

namespace plumbline::backends {

/// Writes small plugins to a temporary directory, and compiles them into a cache in that directory.
class PluginFixture : public ManifestFixture {
 protected:
  /// A C or C++ source in which plumbline_forces(p, f) executes `function_body`.
  static std::string make_source(const std::string& function_body, const std::string& preamble = "") {
    return "#include <plumbline/kernel.h>\n" + preamble +
           "\nint plumbline_forces(const plumbline_problem* p, plumbline_field* f) {\n" + function_body +
           "\nreturn 0; }\n";
  }

  std::unique_ptr<WorkerKernel> open_plugin(const Manifest& manifest, WorkerOptions options = {}) const {
    options.environment.emplace("PLUMBLINE_CACHE", directory.path() / "cache");
    return open_kernel(manifest, options);
  }

  std::unique_ptr<WorkerKernel> open_c_plugin(const std::string& function_body,
                                              const std::string& manifest_lines = "",
                                              const WorkerOptions& options = {}) const {
    std::string preamble;
    for (const std::string header : {"fenv", "signal", "stdio", "stdlib", "string", "unistd"}) {
      preamble += "#include <" + header + ".h>\n";
    }
    directory.write("k.c", make_source(function_body, preamble));
    return open_plugin(write_manifest("source = 'k.c'\n" + manifest_lines), options);
  }

  /// Body i has position (i, 2 i, 3 i) and mass i + 1.
  static Problem make_problem(std::size_t body_count) {
    Problem problem{.bodies = Bodies(body_count), .potential_requested = true};
    for (std::size_t index = 0; index < body_count; ++index) {
      const auto i = static_cast<double>(index);
      problem.bodies[index] = {.position = {i, 2 * i, 3 * i}, .velocity = {1, 0, 0}, .mass = i + 1};
    }
    return problem;
  }

  /// Runs the kernel on two bodies, and returns what it stored in f->acceleration[0].
  static double compute_first_output(Kernel& kernel) {
    return kernel.compute_forces(make_problem(2)).acceleration[0].x;
  }
};

/// Matches a callable that throws a KernelFault of `kind` whose message contains `text`.
inline auto throws_fault(KernelFault::Kind kind, const std::string& text) {
  return testing::Throws<KernelFault>(
      testing::AllOf(testing::Field(&KernelFault::kind, kind),
                     testing::Property(&KernelFault::what, testing::HasSubstr(text))));
}

}  // namespace plumbline::backends
