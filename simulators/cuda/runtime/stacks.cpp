#include "simulators/cuda/runtime/stacks.hpp"

#include <sys/mman.h>
#include <unistd.h>

namespace plumbline_simulator {
namespace {

unsigned accessible_stack_count = 0;

/// The tops are staggered, because the identical frames of a warp's lanes would otherwise map to the same
/// cache sets.
char* get_stack_top(std::size_t stack_index) {
  constexpr std::size_t stagger_bytes = std::size_t{9} * 64;
  return stack_mapping + (stack_index + 1) * stack_stride - stack_index % 64 * stagger_bytes - 64;
}

}  // namespace

char* stack_mapping = nullptr;

bool reserve_stacks(unsigned stack_count) {
  if (stack_mapping == nullptr) {
    void* const mapping = mmap(nullptr, max_threads_per_block * stack_stride, PROT_NONE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) return false;
    stack_mapping = static_cast<char*>(mapping);
  }
  for (; accessible_stack_count < stack_count; ++accessible_stack_count) {
    const auto guard_bytes = static_cast<std::size_t>(getpagesize());
    char* const stack = stack_mapping + accessible_stack_count * stack_stride;
    if (mprotect(stack + guard_bytes, stack_stride - guard_bytes, PROT_READ | PROT_WRITE) != 0) return false;
  }
  return true;
}

// As after a call instruction, the stack pointer addresses a return address. It is null, which ends a
// backtrace.
FiberContext make_fiber_context(unsigned stack_index, void (*entry_point)()) {
  return {.stack_pointer = get_stack_top(stack_index) - sizeof(void*), .resume_address = entry_point};
}

std::string_view get_used_stack(const FiberContext& context) {
  const char* const stack_pointer = static_cast<const char*>(context.stack_pointer);
  const char* const top = get_stack_top((stack_pointer - stack_mapping) / stack_stride);
  return {stack_pointer, top};
}

}  // namespace plumbline_simulator
