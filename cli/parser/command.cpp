#include "cli/parser/command.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <map>
#include <span>

#include "support/errors.hpp"
#include "support/parallel.hpp"
#include "support/text_decoding.hpp"
#include "support/version.hpp"

namespace plumbline::cli {
namespace {

std::map<std::string, CommandEntry>& get_registry() {
  static std::map<std::string, CommandEntry> entries;
  return entries;
}

/// Converts a count to plain decimal digits. CLI11 would wrap -1 around, parse 010 as octal and reject 1e6.
std::string normalize_count(const std::string& token) {
  const std::optional<double> number = parse_number<double>(token);
  if (token.starts_with('-')) throw CLI::ValidationError(token + " is negative");
  return number && *number < 0x1p53 && *number == std::floor(*number) ? fmt::format("{:.0f}", *number)
                                                                      : token;
}

template <class... Values>
bool holds_type(const Argument& argument) {
  return (std::holds_alternative<Values*>(argument.value) || ...);
}

bool holds_number_list(const Argument& argument) {
  return holds_type<std::vector<std::uint64_t>, std::vector<double>>(argument);
}

bool is_list_option(const Argument& argument) {
  return argument.name.starts_with('-') && (holds_number_list(argument) || argument.is_item != nullptr);
}

/// Rewrites `--n 1 2` as `--n 1 --n 2`, so that a list ends at the first token that is not a valid item.
/// CLI11 would consume positional arguments up to the next option.
std::vector<std::string> expand_list_options(std::span<char*> raw_tokens,
                                             const std::vector<Argument>& list_options) {
  std::vector<std::string> tokens;
  auto current_list = list_options.end();
  for (const std::string token : raw_tokens) {
    const bool in_list = current_list != list_options.end();
    if (!in_list || tokens.back() != current_list->name) {
      if (in_list && (holds_number_list(*current_list) ? parse_number<double>(token).has_value()
                                                       : current_list->is_item(token))) {
        tokens.push_back(current_list->name);
      } else {
        current_list = std::ranges::find(list_options, token.substr(0, token.find('=')), &Argument::name);
      }
    }
    tokens.push_back(token);
  }
  return tokens;
}

void add_argument(CLI::App& app, const Argument& argument) {
  CLI::Option* option = std::visit(
      [&]<class Value>(Value* value) {
        if constexpr (std::is_same_v<Value, bool>) {
          return app.add_flag(argument.name, *value, argument.help);
        } else {
          return app.add_option(argument.name, *value, argument.help);
        }
      },
      argument.value);
  option->required(argument.required);
  if (is_list_option(argument)) option->allow_extra_args(false);
  if (holds_type<std::uint64_t, std::optional<std::uint64_t>, std::vector<std::uint64_t>>(argument))
    option->transform(normalize_count);
  if (!argument.choices.empty()) option->check(CLI::IsMember(argument.choices));
}

/// Adds the subcommand for `entry`, and its parent if the name has two words.
CLI::App* add_subcommand(CLI::App& app, const CommandEntry& entry) {
  const std::size_t space = entry.name.find(' ');
  if (space == std::string::npos) return app.add_subcommand(entry.name, entry.summary);
  const std::string group = entry.name.substr(0, space);
  const std::string leaf = entry.name.substr(space + 1);
  const auto existing_groups =
      app.get_subcommands([&](CLI::App* command) { return command->get_name() == group; });
  CLI::App* parent =
      existing_groups.empty() ? app.add_subcommand(group)->require_subcommand(1) : existing_groups.front();
  parent->description((existing_groups.empty() ? "" : parent->get_description() + " | ") + leaf);
  return parent->add_subcommand(leaf, entry.summary);
}

ExitStatus parse_and_run(int argc, char** argv) {
  CLI::App app("Plumbline tells whether an N-body gravity kernel is right, and if not, what is wrong.",
               "plumbline");
  app.set_version_flag("--version", fmt::format("plumbline {}", get_version()));
  app.require_subcommand(1);
  Command* selected_command = nullptr;
  std::size_t thread_count = 0;
  std::vector<Argument> list_options;
  for (const auto& [name, entry] : get_registry()) {
    CLI::App* subcommand = add_subcommand(app, entry);
    for (const Argument& argument : entry.command->list_arguments()) {
      add_argument(*subcommand, argument);
      if (is_list_option(argument)) list_options.push_back(argument);
    }
    subcommand->add_option("--threads", thread_count, "Use at most this many threads")
        ->check(CLI::Range(1, 4096));
    subcommand->callback([&selected_command, command = entry.command.get()] { selected_command = command; });
    std::string footer = "Examples:";
    for (const std::string& example : entry.examples) footer += "\n  " + example;
    subcommand->footer(footer);
  }
  try {
    const std::vector<std::string> tokens = expand_list_options({argv + 1, argv + argc}, list_options);
    app.parse(std::vector(tokens.rbegin(), tokens.rend()));
  } catch (const CLI::ParseError& error) {
    // CLI11 would report only the missing argument, not the misspelled token.
    if (dynamic_cast<const CLI::RequiredError*>(&error) != nullptr && app.remaining_size(true) > 0) {
      throw InputError(
          fmt::format("unknown command or option '{}'; --help lists them", app.remaining(true).front()));
    }
    return app.exit(error) == 0 ? ExitStatus::success : ExitStatus::error;
  }
  if (thread_count > 0) set_thread_limit(thread_count);
  return selected_command->run();
}

ExitStatus print_error(std::string_view message, ExitStatus status) {
  std::cerr << "plumbline: " << message << '\n';
  return status;
}

/// Resets inherited descriptors and signal dispositions that could cause a wrong verdict.
void reset_process_state() {
  // A worker's socket would otherwise reuse a closed standard descriptor. Writes to it still fail.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  std::signal(SIGCHLD, SIG_DFL);  // If it is ignored, the exit status of a worker or a compiler is lost.
  std::signal(SIGXFSZ,
              SIG_IGN);  // Exceeding RLIMIT_FSIZE then fails the write instead of killing the process.
}

}  // namespace

bool register_command(CommandEntry entry) {
  const std::string name = entry.name;
  return get_registry().emplace(name, std::move(entry)).second;
}

ExitStatus run_command_line(int argc, char** argv) {
  reset_process_state();
  try {
    const ExitStatus status = parse_and_run(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw SystemError("cannot write to standard output");
    return status;
  } catch (const KernelFault& error) {
    return print_error(error.what(), ExitStatus::failure);
  } catch (const UnavailableError& error) {
    return print_error(error.what(), ExitStatus::nothing_checked);
  } catch (const std::bad_alloc&) {
    return print_error("out of memory", ExitStatus::error);
  } catch (const std::exception& error) {
    return print_error(error.what(), ExitStatus::error);
  }
}

}  // namespace plumbline::cli
