#include <fmt/core.h>

#include <filesystem>

#include "cli/parser/command.hpp"
#include "simulators/gen/assembler/assembler.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace plumbline::cli {
namespace {

class GenAssembleCommand final : public Command {
 public:
  std::vector<Argument> list_arguments() override {
    return {
        {.name = "FILE", .value = &source_path_, .help = "Assembly in the HAXWell dialect", .required = true},
        {.name = "--out",
         .value = &output_path_,
         .help = "Output file for the machine code",
         .required = true}};
  }

  ExitStatus run() override {
    if (std::error_code ignored_error;
        std::filesystem::equivalent(source_path_, output_path_, ignored_error)) {
      throw InputError(fmt::format("--out {} would overwrite the source file", output_path_));
    }
    const simulators::gen::Program program = simulators::gen::assemble_file(source_path_);
    const std::string machine_code = serialize_machine_code(program);
    write_file(output_path_, machine_code);
    // If --out is a device or pipe, it may be standard output, so the summary goes to standard error.
    fmt::print(std::filesystem::is_other(output_path_) ? stderr : stdout,
               "{}: {} instructions, {} bytes; CURBE registers: {}; threads per group: {}\n", output_path_,
               program.code.size(), machine_code.size(), program.curbe_register_count,
               program.threads_per_group);
    return ExitStatus::success;
  }

 private:
  std::string source_path_;
  std::string output_path_;
};

const bool is_registered =
    register_command({.name = "gen assemble",
                      .summary = "Assemble a kernel to Intel Gen7.5 machine code",
                      .examples = {"plumbline gen assemble impls/gen-isa/step.gen --out step.bin"},
                      .command = std::make_unique<GenAssembleCommand>()});

}  // namespace
}  // namespace plumbline::cli
