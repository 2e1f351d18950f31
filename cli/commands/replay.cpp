#include "workflows/replay/replay.hpp"

#include <fmt/core.h>

#include "cli/arguments/check_arguments.hpp"

namespace plumbline::cli {
namespace {

class ReplayCommand : public Command {
 public:
  std::vector<Argument> list_arguments() override {
    std::vector<Argument> argument_list{
        {.name = "FILE",
         .value = &replay_path_,
         .help = "A replay file, which `check` writes for each failure",
         .required = true},
        {"--kernel", &kernel_name_, "Run this kernel instead of the recorded one"}};
    device_.append_arguments(argument_list);
    reports_.append_arguments(argument_list);
    return argument_list;
  }

  ExitStatus run() override {
    const workflows::Replay replay = workflows::read_replay(replay_path_);
    const backends::Manifest manifest =
        kernel_name_ ? backends::find_manifest(*kernel_name_) : workflows::find_recorded_manifest(replay);
    reports_.validate_paths({manifest}, {replay_path_});
    reports::RunResult run = reports::start_run(replay.seed, replay.thorough);

    print_text(fmt::format("{}, replaying a failure of the check {}\n", reports::format_heading(run),
                           replay.check_name));
    run.kernels.push_back(workflows::run_replay(replay, manifest, device_.make_request()));
    reports_.print_result(run.kernels.back());
    return reports_.write_reports(run);
  }

 private:
  std::string replay_path_;
  std::optional<std::string> kernel_name_;
  DeviceArguments device_;
  ReportArguments reports_;
};

const bool registered = register_command({"replay",
                                          "Run one recorded failure again",
                                          {"plumbline replay plumbline-failures/my-kernel-3f2a9c41d07b.toml",
                                           "plumbline replay failure.toml --kernel fixed/kernel.toml"},
                                          std::make_unique<ReplayCommand>()});

}  // namespace
}  // namespace plumbline::cli
