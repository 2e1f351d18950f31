#include "simulators/cuda/runtime/access_messages.hpp"

#include <array>
#include <cstdio>
#include <utility>

#include "simulators/cuda/runtime/faults.hpp"
#include "simulators/cuda/runtime/scheduler.hpp"

namespace plumbline_simulator {
namespace {

const char* get_access_verb(AccessKind kind) {
  switch (kind) {
    case AccessKind::read:
    case AccessKind::volatile_read:
      return "read";
    case AccessKind::write:
    case AccessKind::volatile_write:
      return "wrote";
    default:
      return "atomically updated";
  }
}

std::string format_operation(const AccessRecord& access, const std::string& target) {
  return std::string(get_access_verb(access.kind)) + " " + target + " at " +
         format_instruction(access.instruction_offset);
}

}  // namespace

std::string format_instruction(std::uint32_t instruction_offset) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "{pc:0x%x}", instruction_offset);
  return text.data();
}

std::string format_address(const Region* region, const char* address) {
  if (region == nullptr) return "an address that is not in any live device memory";
  if (region->kind == RegionKind::library) return format_region(*region);
  return "byte " + std::to_string(address - region->data) + " of " + format_region(*region);
}

std::string format_kernel_access(const AccessRecord& access, const std::string& target) {
  return format_thread(access.thread_index, access.block_index) + " " + format_operation(access, target);
}

std::string format_host_access(const AccessRecord& access, const std::string& target) {
  return "host code " + format_operation(access, target);
}

std::string format_misaligned_access(const void* address, std::size_t alignment,
                                     std::uint32_t instruction_offset) {
  return std::string("misaligned address in ") + current_block.kernel_name + ": " +
         format_thread(execution.thread->linear_index, current_block.linear_index) + " accessed " +
         format_address(find_region(address), static_cast<const char*>(address)) + " at " +
         format_instruction(instruction_offset) + " through a type that requires an alignment of " +
         std::to_string(alignment) + " bytes";
}

std::string format_race(const AccessRecord& earlier, const AccessRecord& later, const std::string& target) {
  constexpr std::array missing_synchronization_by_scope{"no __syncthreads or __syncwarp between them",
                                                        "no __syncthreads between them",
                                                        "no synchronization between the two blocks"};
  const CommonScope scope = get_common_scope(earlier, later);
  const bool is_scope_too_narrow =
      scope == CommonScope::grid && (earlier.is_block_scoped || later.is_block_scoped);
  return std::string("race in ") + current_block.kernel_name + ": " + format_kernel_access(earlier, target) +
         ", and " + format_kernel_access(later, "it") + ", with " +
         missing_synchronization_by_scope[std::to_underlying(scope)] +
         (is_scope_too_narrow ? "; a _block atomic is atomic only within its block" : "");
}

}  // namespace plumbline_simulator
