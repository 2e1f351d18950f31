#include "backends/cuda/kernel_library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "backends/cuda/build.hpp"
#include "backends/cuda/gpu.hpp"
#include "backends/worker/server.hpp"
#include "support/errors.hpp"
#include "support/subprocess.hpp"
#include "support/text.hpp"

namespace plumbline::backends::cuda {
namespace {

using plumbline_simulator::FaultKind;

/// The "file:line" of the innermost inlined frame at `offset` that is not in a simulator or standard header.
std::string find_source_line(const std::filesystem::path& library, const std::string& offset) {
  if (!find_program("addr2line")) return fmt::format("offset {} (install binutils to see the line)", offset);
  const WatchdogPause pause;
  for (const std::string& frame :
       split_lines(run_process({{"addr2line", "-i", "-e", library, offset}}).standard_output)) {
    if (frame.contains("plumbline/cuda/simulator/") || frame.contains("/include/c++/")) continue;
    const std::string location = frame.substr(frame.rfind('/') + 1);
    return location.substr(0, location.find(" (discriminator"));
  }
  return "offset " + offset;
}

/// Replaces each `{pc:OFFSET}` by its source line.
std::string symbolize_message(std::string message, const std::filesystem::path& library) {
  constexpr std::string_view prefix = "{pc:";
  for (std::size_t start = 0; (start = message.find(prefix, start)) != std::string::npos; ++start) {
    const std::size_t offset_start = start + prefix.size();
    const std::size_t end = message.find('}', offset_start);
    message.replace(start, end + 1 - start,
                    find_source_line(library, message.substr(offset_start, end - offset_start)));
  }
  return message;
}

[[noreturn]] void throw_fault(FaultKind kind, const std::string& message) {
  using Kind = KernelFault::Kind;
  switch (kind) {
    case FaultKind::unsupported_feature:
      throw UnsupportedFeatureError("the CUDA simulator does not support " + message);
    case FaultKind::out_of_memory:
      throw DeviceLimitError("the CUDA simulator cannot allocate " + message);
    case FaultKind::hang:
      throw KernelFault(Kind::hang, message);
    case FaultKind::out_of_bounds:
      throw KernelFault(Kind::out_of_bounds, message);
    case FaultKind::uninitialized:
      throw KernelFault(Kind::uninitialized, message);
    case FaultKind::race:
      throw KernelFault(Kind::race, message);
    case FaultKind::barrier:
      throw KernelFault(Kind::barrier, message);
    default:
      throw KernelFault(Kind::crash, message);
  }
}

/// A fault in a static initializer aborts dlopen with the simulator's exception, which has no base class.
const plumbline_simulator::Control* load_control(const std::filesystem::path& library) {
  try {
    return static_cast<const plumbline_simulator::Control*>(
        load_symbol(library, plumbline_simulator::control_symbol));
  } catch (const std::exception&) {
    throw;
  } catch (...) {
    throw UnsupportedFeatureError(
        "the CUDA simulator cannot run the initializers of the source's global variables");
  }
}

}  // namespace

void* load_symbol(const std::filesystem::path& library, const char* name) {
  // dlopen is declared noexcept, but the library's initializers may throw. The pointer hides that
  // declaration.
  void* (*volatile const open_library)(const char*, int) = dlopen;
  void* const handle = open_library(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const symbol = handle != nullptr ? dlsym(handle, name) : nullptr;
  if (symbol == nullptr) throw InputError(fmt::format("cannot load the kernel: {}", dlerror()));
  return symbol;
}

void start_cuda_runtime(const std::filesystem::path& library) {
  check_status(reinterpret_cast<int (*)()>(load_symbol(library, "plumbline_start_runtime"))());
}

Device get_simulator_device() {
  return {.name = "CUDA simulator",
          .driver = is_simulator_supported ? "" : "unavailable: requires x86-64",
          .device_class = DeviceClass::simulated};
}

SimulatorLibrary::SimulatorLibrary(std::filesystem::path path)
    : path_(std::move(path)), control_(load_control(path_)) {}

void SimulatorLibrary::throw_if_fault_recorded() const {
  const plumbline_simulator::Fault fault = control_->take_fault();
  if (fault.kind != FaultKind::none) throw_fault(fault.kind, symbolize_message(fault.message, path_));
}

}  // namespace plumbline::backends::cuda
