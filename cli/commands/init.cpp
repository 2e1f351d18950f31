#include <fmt/core.h>

#include <cstdio>

#include "cli/parser/command.hpp"
#include "workflows/init/generate_manifest.hpp"

namespace plumbline::cli {
namespace {

/// Distinguishes the values of --entry from a SOURCE path that follows them.
bool is_function_name(const std::string& argument) {
  return argument.find_first_of("./") == std::string::npos;
}

class InitCommand final : public Command {
 public:
  std::vector<Argument> list_arguments() override {
    return {
        {.name = "SOURCE",
         .value = &source_path_,
         .help = "An OpenCL, GLSL or CUDA kernel, or a plugin's source or library",
         .required = true},
        {.name = "--entry",
         .value = &entries_,
         .help = "The kernel functions to call, in order; by default all",
         .is_item = is_function_name},
        {.name = "--out",
         .value = &output_path_,
         .help = "The manifest to write; by default kernel.toml, or the source's name if that exists"},
    };
  }

  ExitStatus run() override {
    const workflows::GeneratedManifest manifest =
        workflows::create_manifest_file({.source_path = source_path_, .entries = entries_}, output_path_);
    fmt::print("{}", manifest.text);
    std::fflush(stdout);
    fmt::print(stderr, "\nWrote {0}. Review the lines marked CHECK, then run: plumbline check {0}\n",
               manifest.path.string());
    return ExitStatus::success;
  }

 private:
  std::string source_path_;
  std::vector<std::string> entries_;
  std::optional<std::string> output_path_;
};

[[maybe_unused]] const bool is_registered = register_command({
    .name = "init",
    .summary = "Generate a manifest from a kernel's source",
    .examples = {"plumbline init nbody.cl",
                 "plumbline init nbody.cu --entry forces integrate --out tiled.toml"},
    .command = std::make_unique<InitCommand>(),
});

}  // namespace
}  // namespace plumbline::cli
