// The context switch between simulated threads, each of which is a fiber.
#pragma once

#ifndef __x86_64__
#error "the CUDA simulator requires x86-64"
#endif

namespace plumbline_simulator {

struct FiberContext {
  void* stack_pointer = nullptr;
  void* frame_pointer = nullptr;
  void (*resume_address)() = nullptr;
};

/// Every shuffle switches once per lane, so this is inline: the compiler saves only the registers that are
/// live, and no return is mispredicted. Nothing is pushed, which leaves the red zone intact.
[[gnu::always_inline]] inline void switch_fiber(FiberContext* from, FiberContext* to) {
  asm volatile(
      "lea 1f(%%rip), %%rax\n"
      "mov %%rsp, 0(%0)\n"
      "mov %%rbp, 8(%0)\n"
      "mov %%rax, 16(%0)\n"
      "mov 0(%1), %%rsp\n"
      "mov 8(%1), %%rbp\n"
      "jmp *16(%1)\n"
      "1:"
      : "+D"(from), "+S"(to)
      :
      : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0", "xmm1",
        "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13",
        "xmm14", "xmm15",
#ifdef __AVX512F__
        "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23", "xmm24", "xmm25", "xmm26",
        "xmm27", "xmm28", "xmm29", "xmm30", "xmm31", "k0", "k1", "k2", "k3", "k4", "k5", "k6", "k7",
#endif
        "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)", "cc", "memory");
}

}  // namespace plumbline_simulator
