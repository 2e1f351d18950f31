#include "cli/oracle/golden_output.hpp"

namespace plumbline::cli {
namespace {

class GoldenVerifyCommand : public Command {
 public:
  std::vector<Argument> list_arguments() override {
    return {{"DIR", &directory_, "A golden directory (default: the bundled one)"},
            {"--out", &directory_, "An alternative to DIR, as in `golden regen`"}};
  }

  ExitStatus run() override {
    const golden::Directory directory =
        golden::open_directory(directory_.value_or(golden::get_bundled_directory()));
    return print_golden_reports(directory, verify_directory(directory));
  }

 private:
  std::optional<std::string> directory_;
};

const bool is_registered =
    register_command({"golden verify",
                      "Recompute the golden files, and fail if one is edited, missing or unused",
                      {"plumbline golden verify", "plumbline golden verify tests/golden"},
                      std::make_unique<GoldenVerifyCommand>()});

}  // namespace
}  // namespace plumbline::cli
