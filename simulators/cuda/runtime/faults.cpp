#include "simulators/cuda/runtime/faults.hpp"

#include <utility>

#include "simulators/cuda/runtime/memory.hpp"
#include "simulators/cuda/runtime/scheduler.hpp"

namespace plumbline_simulator {
namespace {

/// Not derived from std::exception, so that a plugin's handlers do not treat it as one of their errors.
struct AbortedCall {};

FaultKind recorded_kind = FaultKind::none;

std::string& get_recorded_message() {
  static auto* const message = new std::string;
  return *message;
}

Fault take_fault() {
  check_allocation_guards();
  return {std::exchange(recorded_kind, FaultKind::none), get_recorded_message().c_str()};
}

}  // namespace

void record_fault(FaultKind kind, const std::string& message) {
  if (recorded_kind != FaultKind::none) return;
  recorded_kind = kind;
  get_recorded_message() = message;
}

void raise_fault(FaultKind kind, const std::string& message) {
  record_fault(kind, message);
  if (execution.thread != nullptr) abort_launch();
  throw AbortedCall{};
}

void throw_if_fault_recorded() {
  if (recorded_kind != FaultKind::none) throw AbortedCall{};
}

std::string format_location(SourceLocation location) {
  const std::string path = location.file;
  return path.substr(path.rfind('/') + 1) + ":" + std::to_string(location.line);
}

std::string format_thread(unsigned thread_index, unsigned block_index) {
  return "thread " + std::to_string(thread_index) + " of block " + std::to_string(block_index);
}

void report_unsupported_feature(const char* feature, SourceLocation location) {
  raise_fault(FaultKind::unsupported_feature, std::string(feature) + " (" + format_location(location) + ")");
}

void report_trap(SourceLocation location) {
  raise_fault(FaultKind::crash, "the kernel trapped at " + format_location(location));
}

}  // namespace plumbline_simulator

extern "C" [[gnu::visibility("default")]] const plumbline_simulator::Control plumbline_simulator_control = {
    plumbline_simulator::take_fault, plumbline_simulator::set_buffers};
