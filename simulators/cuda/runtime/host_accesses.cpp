#include "simulators/cuda/runtime/host_accesses.hpp"

#include "simulators/cuda/runtime/access_messages.hpp"
#include "simulators/cuda/runtime/faults.hpp"
#include "simulators/cuda/runtime/variables.hpp"

namespace plumbline_simulator {

bool is_emulating_device_work = false;

void check_host_access(const char* address, std::size_t size, const AccessRecord& record) {
  Region* const region = find_region(address);
  if (region == nullptr) return;
  const bool is_inside = region->contains_range(address, size);
  if (is_emulating_device_work) {
    if (is_inside) record_operation_access(*region, address - region->data, size, record.kind);
    return;
  }
  if (is_inside && region->is_host_accessible())
    check_host_access_order(*region, address - region->data, size, record);
  if (region->has_host_copy()) check_host_variable_access(*region, record);
  if (region->kind == RegionKind::device)
    record_fault(FaultKind::out_of_bounds, format_host_access(record, "device memory"));
}

}  // namespace plumbline_simulator
