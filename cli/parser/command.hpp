#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

// Commands describe their arguments as data, so that only one file includes CLI11, which is slow to compile.
namespace plumbline::cli {

enum class ExitStatus { success = 0, failure = 1, error = 2, nothing_checked = 77 };

struct Argument {
  /// "--name" for an option, or an uppercase name for a positional argument.
  std::string name;
  /// The destination of the parsed value. A bool defines a flag.
  std::variant<bool*, std::string*, std::uint64_t*, double*, std::optional<std::string>*,
               std::optional<std::uint64_t>*, std::optional<double>*, std::vector<std::string>*,
               std::vector<std::uint64_t>*, std::vector<double>*>
      value;
  std::string help;
  bool required = false;
  std::vector<std::string> choices;  ///< If not empty, the only values allowed.
  /// For an option that takes a list of strings: whether a token after the first value is another item.
  bool (*is_item)(const std::string&) = nullptr;
};

/// Every command also takes --threads.
class Command {
 public:
  virtual ~Command() = default;
  virtual std::vector<Argument> list_arguments() = 0;
  virtual ExitStatus run() = 0;
};

struct CommandEntry {
  std::string name;  ///< One word, or two such as "golden verify".
  std::string summary;
  std::vector<std::string> examples;
  std::unique_ptr<Command> command;
};

/// Call it in the initializer of a constant in the command's source file. Returns true.
bool register_command(CommandEntry entry);

/// Parses the arguments and runs the command. Converts an exception into a message and an exit status.
ExitStatus run_command_line(int argc, char** argv);

}  // namespace plumbline::cli
