// Kernel launches. The translator wraps the body of each kernel in `define_launch(name, [=] { ... })`, and
// rewrites `kernel<<<configuration>>>(arguments)` as `kernel(arguments), launch_kernel(configuration)`. The
// compiler therefore resolves overloads and converts the arguments as in any function call.
#pragma once

#include <stddef.h>

#include "api.hpp"

// Memory that a kernel allocates is device memory, so it must be registered with the race detector. _Znwm and
// _Znam are the mangled names of `operator new` and `operator new[]`. The race detector also checks the
// memory that host code passes to memcpy, memmove and memset.
#ifdef __SANITIZE_THREAD__
asm(".set malloc, plumbline_simulator_malloc\n"
    ".set _Znwm, plumbline_simulator_new\n"
    ".set _Znam, plumbline_simulator_new_array\n"
    ".set memcpy, plumbline_simulator_memmove\n"
    ".set memmove, plumbline_simulator_memmove\n"
    ".set memset, plumbline_simulator_memset");
#endif

namespace plumbline_simulator {

/// A type-erased closure on the heap. Including <functional> would double a small kernel's compile time.
struct Closure {
  void* data = nullptr;
  size_t size = 0;
  void (*invoke)(const void*) = nullptr;
  void (*destroy)(void*) = nullptr;
};

/// Each invocation runs on a copy of `body`, because each thread has its own copy of the kernel parameters.
template <class Body>
Closure make_closure(const Body& body) {
  return {new Body(body), sizeof(Body), [](const void* data) { Body (*static_cast<const Body*>(data))(); },
          [](void* data) { delete static_cast<Body*>(data); }};
}

// These two take ownership of the closure.
void set_next_kernel(const Closure& body, const char* kernel_name, void* kernel_instruction);
cudaError_t enqueue_host_work(const Closure& work, cudaStream_t stream);

template <class Body>
[[gnu::always_inline]] inline void define_launch(const char* kernel_name, const Body& body) {
  void* kernel_instruction = nullptr;
  asm volatile("lea 0(%%rip), %0" : "=r"(kernel_instruction));
  set_next_kernel(make_closure(body), kernel_name, kernel_instruction);
}

/// Launches the kernel that was last passed to define_launch.
cudaError_t launch_kernel(dim3 grid_size, dim3 block_size, size_t shared_bytes = 0,
                          cudaStream_t stream = nullptr);

}  // namespace plumbline_simulator
