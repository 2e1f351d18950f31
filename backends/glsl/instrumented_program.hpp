#pragma once

#include "backends/glsl/program.hpp"
#include "backends/glsl/shared_accesses.hpp"

namespace plumbline::backends::glsl {

/// Detects data races independently of the driver's thread schedule. Within a work group, it logs the
/// accesses to shared memory and passes them to check_access_log. Between groups, it runs each launch one
/// group at a time in ascending and in descending order: a shader without atomics has a race if the results
/// differ.
class InstrumentedProgram final : public GlslProgram {
 public:
  InstrumentedProgram(DeviceState& state, const device::Build& build);

  void launch_kernel(const device::Launch& launch) override;

 private:
  enum class GroupOrder { ascending, descending };

  void run_groups_serially(const device::Launch& launch, GroupOrder order);
  void check_logged_accesses(const ControlHeader& header) const;
  device::Bytes download_memory() const;

  std::vector<AccessSite> sites_;
  bool has_atomics_ = false;
};

}  // namespace plumbline::backends::glsl
