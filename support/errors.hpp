#pragma once

#include <cstdint>
#include <exception>
#include <stdexcept>
#include <string>

#include "plumbline/core/errors.hpp"
#include "support/members.hpp"

namespace plumbline {

/// A defect in one of Plumbline's simulators, such as a runtime that does not compile or link. Unlike
/// UnavailableError, it never causes the kernel to be skipped.
struct SimulatorError : SystemError {
  using SystemError::SystemError;
};

/// Base of the errors that prevent a kernel from running on this machine at all. The kernel is skipped.
struct UnavailableError : std::runtime_error {
 protected:
  explicit UnavailableError(const std::string& message) : std::runtime_error(message) {}
};

/// No usable device matches the request, or its driver is missing or too old.
struct MissingDeviceError : UnavailableError {
  explicit MissingDeviceError(const std::string& message) : UnavailableError(message) {}
};

/// A compiler, a shared library or an optional back end is not installed.
struct MissingDependencyError : UnavailableError {
  explicit MissingDependencyError(const std::string& message) : UnavailableError(message) {}
};

/// The kernel is valid, but the device or simulator does not implement a feature that it uses.
struct UnsupportedFeatureError : UnavailableError {
  explicit UnsupportedFeatureError(const std::string& message) : UnavailableError(message) {}
};

/// Base of the errors that prevent one input from running. The test case is excluded and counted.
struct LimitError : std::runtime_error {
 protected:
  explicit LimitError(const std::string& message) : std::runtime_error(message) {}
};

/// The input exceeds the capacity of this device, such as its memory. A larger device could run it.
struct DeviceLimitError : LimitError {
  explicit DeviceLimitError(const std::string& message) : LimitError(message) {}
};

/// The kernel's own request, such as a launch configuration, is invalid on every device of its API.
struct ApiLimitError : LimitError {
  explicit ApiLimitError(const std::string& message) : LimitError(message) {}
};

/// A sanitizer or race detector cannot analyze this kernel or input.
struct SanitizerLimitError : LimitError {
  explicit SanitizerLimitError(const std::string& message) : LimitError(message) {}
};

/// A runtime fault of the kernel, detected without comparing its results. The first line of the message gives
/// the cause; further lines may hold a tool's output. The command-line program exits with status 1.
struct KernelFault : std::runtime_error {
  enum class Kind { crash, hang, error_status, out_of_bounds, input_changed, uninitialized, race, barrier };

  KernelFault(Kind fault_kind, const std::string& message) : std::runtime_error(message), kind(fault_kind) {}

  Kind kind;
};

/// An exception as a value that can be sent to another process.
struct ErrorRecord {
  std::uint32_t type_index = 0;
  KernelFault::Kind fault_kind = KernelFault::Kind::crash;
  std::string message;
};

constexpr auto list_members(std::type_identity<ErrorRecord>) {
  return make_member_list(Member{"type_index", &ErrorRecord::type_index},
                          Member{"fault_kind", &ErrorRecord::fault_kind},
                          Member{"message", &ErrorRecord::message});
}

/// Records the most derived of the types above. Any other exception is recorded as a SystemError.
ErrorRecord make_error_record(const std::exception& error);

[[noreturn]] void throw_recorded_error(const ErrorRecord& record);

}  // namespace plumbline
