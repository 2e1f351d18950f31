#pragma once

#include "backends/device/device.hpp"
#include "backends/device/kernel_config.hpp"
#include "backends/device/memory_image.hpp"

namespace plumbline::backends::device {

/// Converts the arguments in a manifest to the types that the kernel declares.
class ArgumentBinder {
 public:
  ArgumentBinder(const DeviceKernelConfig& config, const VariableValues& values, const MemoryImage& memory)
      : config_(config),
        values_(values),
        memory_(memory),
        real_type_(get_scalar_type(config.contract.precision)) {}

  /// Sets launch.arguments and launch.symbols. Throws InputError if the pass does not match the signature.
  void bind_arguments(const PassConfig& pass, const Signature& signature, Launch& launch) const;

 private:
  Argument bind_argument(const ArgumentConfig& argument, const KernelParameter& parameter) const;
  void validate_element_type(const ArgumentConfig& argument, const KernelParameter& parameter) const;
  Bytes encode_numbers(const ArgumentConfig& argument, const KernelParameter& parameter) const;
  Bytes encode_buffer_contents(const ArgumentConfig& argument, const KernelParameter& parameter) const;
  void encode_pointer_struct(const ArgumentConfig& argument, Argument& bound_argument) const;

  const DeviceKernelConfig& config_;
  const VariableValues& values_;
  const MemoryImage& memory_;
  Scalar real_type_;
};

/// Whether the pass binds the buffer to a parameter through which the kernel can write.
bool may_write_buffer(const PassConfig& pass, const Signature& signature, std::size_t buffer_index);

}  // namespace plumbline::backends::device
