#pragma once

#include <CL/cl.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

// Owning handles and exceptions for the OpenCL C API.
namespace plumbline::backends::opencl {

template <auto Release>
struct Releaser {
  void operator()(auto* object) const { Release(object); }
};

template <class Pointer, auto Release>
using Handle = std::unique_ptr<std::remove_pointer_t<Pointer>, Releaser<Release>>;

using ContextHandle = Handle<cl_context, clReleaseContext>;
using QueueHandle = Handle<cl_command_queue, clReleaseCommandQueue>;
using ProgramHandle = Handle<cl_program, clReleaseProgram>;
using KernelHandle = Handle<cl_kernel, clReleaseKernel>;
using BufferHandle = Handle<cl_mem, clReleaseMemObject>;
using EventHandle = Handle<cl_event, clReleaseEvent>;

/// Throws a LimitError if `status` reports an exceeded limit, and SystemError for any other failure. `action`
/// is a gerund phrase for the message, such as "allocating a buffer".
void check_status(cl_int status, std::string_view action);

/// Calls one of the clCreate functions, which return the status through their last parameter.
template <class ObjectHandle>
ObjectHandle create_object(std::string_view action, auto create_function, auto... arguments) {
  cl_int status = CL_SUCCESS;
  ObjectHandle handle(create_function(arguments..., &status));
  check_status(status, action);
  return handle;
}

/// Calls one of the clGet...Info functions. Trailing whitespace is removed from a string.
template <class Value>
Value query_info(auto info_function, auto... keys) {
  constexpr std::string_view action = "querying a property";
  Value value{};
  if constexpr (std::is_same_v<Value, std::string>) {
    std::size_t size = 0;
    check_status(info_function(keys..., 0, nullptr, &size), action);
    value.resize(size);
    check_status(info_function(keys..., size, value.data(), nullptr), action);
    value.erase(value.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
  } else {
    check_status(info_function(keys..., sizeof value, &value, nullptr), action);
  }
  return value;
}

}  // namespace plumbline::backends::opencl
