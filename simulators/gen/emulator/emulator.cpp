#include "simulators/gen/emulator/emulator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <mutex>

#include "simulators/gen/emulator/hardware_thread.hpp"
#include "support/errors.hpp"
#include "support/parallel.hpp"

namespace plumbline::simulators::gen {
namespace {

/// A dispatch with smaller buffers finishes in less time than it takes to wake a worker thread.
constexpr std::uint64_t min_parallel_dword_count = 8192;

std::uint64_t count_buffer_dwords(const Dispatch& dispatch) {
  std::uint64_t dword_count = 0;
  for (const Buffer& buffer : dispatch.buffers) dword_count += buffer.dwords.size();
  return dword_count;
}

/// A body occupies at least seven dwords, so the limit allows one thread 49 instructions per pair of bodies.
std::uint64_t compute_instruction_limit(std::uint64_t dword_count) {
  const std::uint64_t clamped_count = std::min<std::uint64_t>(dword_count, UINT32_MAX / 2);
  return (std::uint64_t{1} << 20U) + clamped_count * clamped_count;
}

void check_bindings(const DecodedProgram& program, const Dispatch& dispatch) {
  for (std::size_t index = 0; index < program.instructions.size(); ++index) {
    const DecodedInstruction& instruction = program.instructions[index];
    if (instruction.message == nullptr || instruction.buffer_index < dispatch.buffers.size()) continue;
    throw InputError(fmt::format("{}: no buffer has the binding index {:#x}", program.format_location(index),
                                 first_binding_index + instruction.buffer_index));
  }
}

/// Combines the results of concurrent thread groups. It keeps the fault of the lowest group index, so that
/// the error does not depend on the order of execution.
class GroupResultCollector {
 public:
  /// Calls `run_threads`, unless a group with an index below `group_index` has already failed.
  void run_group(std::size_t group_index, const std::function<ExecutionCounts()>& run_threads) {
    std::unique_lock lock(mutex_);
    if (group_index > fault_group_index_) return;
    lock.unlock();
    try {
      const ExecutionCounts counts = run_threads();
      lock.lock();
      total_counts_ += counts;
    } catch (const KernelFault&) {
      lock.lock();
      if (group_index < fault_group_index_) fault_ = std::current_exception();
      fault_group_index_ = std::min(fault_group_index_, group_index);
    }
  }

  /// Returns the counts summed over all groups, or rethrows the recorded fault if a group failed.
  ExecutionCounts get_total_counts() const {
    if (fault_) std::rethrow_exception(fault_);
    return total_counts_;
  }

 private:
  std::mutex mutex_;
  ExecutionCounts total_counts_;
  std::size_t fault_group_index_ = SIZE_MAX;
  std::exception_ptr fault_;
};

/// `context` is complete except for the group and thread indices.
ExecutionCounts run_thread_group(ThreadContext context, std::size_t group_index) {
  const auto [x_count, y_count, z_count] = context.dispatch.group_counts;
  context.group_id = {group_index % x_count, group_index / x_count % y_count,
                      group_index / x_count / y_count};
  ExecutionCounts counts;
  for (; context.thread_index < context.program.encoded_program.threads_per_group; ++context.thread_index) {
    if (context.race_detector != nullptr) context.race_detector->begin_thread();
    counts += run_hardware_thread(context);
  }
  return counts;
}

}  // namespace

ExecutionCounts Emulator::run_dispatch(const Dispatch& dispatch) const {
  check_bindings(program_, dispatch);
  const std::uint64_t dword_count = count_buffer_dwords(dispatch);
  std::optional<RaceDetector> race_detector;
  if (dispatch.detect_races) race_detector.emplace(dispatch.buffers);
  const ThreadContext context{.program = program_,
                              .dispatch = dispatch,
                              .max_instruction_count = compute_instruction_limit(dword_count),
                              .race_detector = race_detector ? &*race_detector : nullptr};

  GroupResultCollector collector;
  const auto run_group = [&](std::size_t group_index) {
    collector.run_group(group_index, [&] { return run_thread_group(context, group_index); });
  };
  const std::size_t group_count = std::ranges::fold_left(dispatch.group_counts, 1UZ, std::multiplies());
  if (race_detector || dword_count < min_parallel_dword_count) {
    for (std::size_t group_index = 0; group_index < group_count; ++group_index) run_group(group_index);
  } else {
    parallel_for(group_count, run_group);
  }
  return collector.get_total_counts();
}

}  // namespace plumbline::simulators::gen
