#pragma once

#include <string>

#include "tests/backends/plugin/plugin_fixture.hpp"

namespace plumbline::backends {

class InspectionFixture : public PluginFixture {
 protected:
  /// `function_body` starts on line 1 of `file_name`. It can use `n` and `a`, the accelerations.
  std::unique_ptr<WorkerKernel> open_source(const std::string& file_name, const std::string& function_body,
                                            const std::string& preamble = "",
                                            const std::string& manifest_lines = "",
                                            const WorkerOptions& options = {}) const {
    const std::string variables = "const long n = p->n; double* const a = f->acceleration;\n#line 1\n";
    directory.write(file_name, make_source(variables + function_body, preamble));
    return open_plugin(write_manifest("source = '" + file_name + "'\n" + manifest_lines), options);
  }

  /// Returns the names of the tools.
  static std::string inspect_kernel(Kernel& kernel, std::size_t body_count) {
    Problem problem = make_problem(body_count);
    problem.potential_requested = false;
    return kernel.run_sanitizer(problem, 0.125, false);
  }

  /// Inspects the kernel at the body count that it requests.
  static std::string inspect_kernel(Kernel& kernel) {
    return inspect_kernel(kernel, kernel.get_info().sanitizer_body_count);
  }
};

/// Matches a result of run_sanitizer in which the tool checked the run.
inline auto lists_tool(const std::string& name) { return testing::HasSubstr(", " + name); }

/// Matches a result of run_sanitizer in which the tool was omitted, for a reason that contains `reason`.
inline auto omits_tool(const std::string& name, const std::string& reason) {
  return testing::AllOf(testing::Not(lists_tool(name)), testing::HasSubstr("without " + name),
                        testing::HasSubstr(reason));
}

}  // namespace plumbline::backends
