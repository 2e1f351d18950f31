#pragma once

#include <vector>

#include "backends/device/device.hpp"
#include "backends/device/joined_source.hpp"
#include "backends/opencl/command_queue.hpp"

namespace plumbline::backends::opencl {

class OpenClProgram : public device::Program {
 public:
  /// Throws InputError with the compiler's diagnostics.
  OpenClProgram(CommandQueue& queue, const device::Build& build);

  device::Signature get_signature(std::size_t entry_index) const override { return signatures_[entry_index]; }
  void launch_kernel(const device::Launch& launch) override;

 protected:
  CommandQueue& get_queue() const { return queue_; }
  const device::JoinedSource& get_source() const { return source_; }

 private:
  void compile_source(const std::string& source_text, const device::Build& build);
  KernelHandle create_kernel(const std::string& entry) const;
  cl_int set_argument(cl_kernel kernel, cl_uint index, const device::Argument& argument) const;

  CommandQueue& queue_;
  device::JoinedSource source_;
  ProgramHandle program_;
  std::vector<KernelHandle> kernels_;
  std::vector<device::Signature> signatures_;
  std::size_t max_local_bytes_;
};

}  // namespace plumbline::backends::opencl
