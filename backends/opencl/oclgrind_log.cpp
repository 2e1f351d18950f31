#include "backends/opencl/oclgrind_log.hpp"

#include <fmt/core.h>

#include <string>
#include <vector>

#include "support/text.hpp"

namespace plumbline::backends::opencl {
namespace {

/// The first line of a message is not indented, and its continuation lines are.
std::vector<std::string> split_messages(std::string_view log) {
  std::vector<std::string> messages;
  for (const std::string& line : split_lines(log)) {
    if (trim_whitespace(line).empty()) continue;
    if (messages.empty() || (line[0] != '\t' && line[0] != ' ')) messages.emplace_back();
    messages.back().append(line).append("\n");
  }
  return messages;
}

/// OpenCL 1.2 has no atomic floating-point addition. The standard replacement is a non-atomic load followed
/// by a compare-and-swap loop, which retries if the load was stale.
bool is_compare_and_swap_race(std::string_view message) {
  return message.contains("data race") && message.contains("_cmpxchg") && message.contains("= load ");
}

/// Returns " at A and B" for the source locations in `message`.
std::string format_locations(const std::string& message) {
  constexpr std::string_view prefix = "\tAt ";
  std::string locations;
  for (std::size_t index = message.find(prefix); index != std::string::npos;
       index = message.find(prefix, index + 1)) {
    const std::size_t start = index + prefix.size();
    locations +=
        (locations.empty() ? " at " : " and ") + message.substr(start, message.find(":\n", start) - start);
  }
  return locations;
}

[[noreturn]] void throw_reported_error(const std::string& message) {
  using Kind = KernelFault::Kind;
  const std::string title = get_first_line(message);
  if (title.contains("FATAL ERROR")) throw SanitizerLimitError("Oclgrind cannot run the kernel:\n" + message);
  const auto make_fault = [&](Kind kind, std::string_view summary, std::string_view cause = "") {
    return KernelFault(kind, fmt::format("{}{}{}\n{}", summary, format_locations(message), cause, message));
  };
  if (title.contains("data race") && title.contains("local memory")) {
    throw make_fault(Kind::race, "data race in local memory", ": a barrier is missing");
  }
  if (title.contains("data race")) {
    throw make_fault(Kind::race, "data race in global memory",
                     ": a work item overwrites data that another still uses, as in an in-place update");
  }
  if (title.contains("divergence")) {
    throw make_fault(Kind::barrier, "not all work items of a group reach the same barrier");
  }
  std::string summary = title.substr(0, title.find(" at "));
  summary.replace(0, 1, to_lower_case(summary.substr(0, 1)));
  if (summary.contains("invalid read") || summary.contains("invalid write") || summary.contains("exceeds")) {
    throw make_fault(Kind::out_of_bounds, "out-of-bounds access: " + summary);
  }
  throw make_fault(Kind::error_status, summary);
}

}  // namespace

void check_oclgrind_log(std::string_view log, const device::JoinedSource& source) {
  for (const std::string& message : split_messages(log)) {
    if (is_compare_and_swap_race(message)) continue;
    if (message.contains("suppressing further errors")) {
      throw SanitizerLimitError("Oclgrind reached its error limit before the kernel completed");
    }
    const Regex line_reference("line ([0-9]+)( \\(column [0-9]+\\))? of [^:\n]+");
    throw_reported_error(source.map_line_references(message, line_reference));
  }
}

}  // namespace plumbline::backends::opencl
