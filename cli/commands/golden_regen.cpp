#include <fmt/core.h>

#include <algorithm>

#include "cli/arguments/snapshot_arguments.hpp"
#include "cli/oracle/golden_output.hpp"
#include "golden/index.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace plumbline::cli {
namespace {

class GoldenRegenCommand : public Command {
 public:
  std::vector<Argument> list_arguments() override {
    std::vector<Argument> argument_list{
        {"SNAPSHOT", &snapshot_path_,
         "Write a golden file for this snapshot, and no other file of the directory"},
        {"--out", &directory_, "The golden directory (default: the bundled one)"},
        {"--name", &name_, "The new file's name (default: the snapshot's)"},
        {"--dt", &dt_, "With --steps, record both schemes with this time step"},
        {"--steps", &step_count_, "The number of steps"},
        {"--until", &reference_times_, "Record the solution of the equations of motion at these times"}};
    snapshot_arguments_.append_arguments(argument_list);
    return argument_list;
  }

  ExitStatus run() override {
    const golden::Directory directory =
        golden::open_directory(directory_.value_or(golden::get_bundled_directory()));
    if (!directory.is_bundled) require_writable_path(golden::get_index_path(directory.path));
    if (snapshot_path_)
      return print_golden_reports(directory, {add_scenario(directory, make_scenario_config())});
    if (name_ || dt_ || step_count_ || !reference_times_.empty() ||
        snapshot_arguments_.resolve_constants({}).make_force_law() != ForceLaw{}) {
      throw InputError("--name, --dt, --steps, --until, --G and --eps require a SNAPSHOT");
    }
    return print_golden_reports(directory, regenerate_directory(directory));
  }

 private:
  golden::ScenarioConfig make_scenario_config() const {
    constexpr std::uint64_t checkpoint_count = 8;
    if (dt_.has_value() != step_count_.has_value())
      throw InputError("--dt and --steps must be given together");
    Snapshot snapshot = read_snapshot(*snapshot_path_, snapshot_arguments_.get_snapshot_options());
    const LawConstants constants = snapshot_arguments_.resolve_constants(snapshot);
    fmt::print("{}\n", constants.format_constants());
    golden::ScenarioConfig config{
        .name = name_.value_or(golden::sanitize_name(std::filesystem::path(*snapshot_path_).stem().string())),
        .description = "From a snapshot, with " + constants.format_constants(),
        .bodies = std::move(snapshot.bodies),
        .law = constants.make_force_law(),
        .reference_times = reference_times_};
    if (dt_) {
      config.trajectories = golden::make_trajectory_configs(
          *dt_, golden::choose_checkpoint_steps(*step_count_, checkpoint_count));
    }
    std::ranges::sort(config.reference_times);
    return config;
  }

  std::optional<std::string> snapshot_path_, directory_, name_;
  std::optional<double> dt_;
  std::optional<std::uint64_t> step_count_;
  std::vector<double> reference_times_;
  SnapshotArguments snapshot_arguments_;
};

const bool is_registered = register_command(
    {"golden regen",
     "Write golden files from the oracle, and report what changed",
     {"plumbline golden regen",
      "plumbline golden regen cluster.csv --eps 0.05 --dt 0.01 --steps 100 --until 0.25 --out tests/golden"},
     std::make_unique<GoldenRegenCommand>()});

}  // namespace
}  // namespace plumbline::cli
