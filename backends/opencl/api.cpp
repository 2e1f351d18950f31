#include "backends/opencl/api.hpp"

#include <fmt/core.h>

#include "support/errors.hpp"

namespace plumbline::backends::opencl {

void check_status(cl_int status, std::string_view action) {
  switch (status) {
    case CL_SUCCESS:
      return;
    case CL_INVALID_BUFFER_SIZE:
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
      throw DeviceLimitError("the buffers do not fit in device memory");
    // OpenCL has no maximum work-group size; it is a property of the device.
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
      throw DeviceLimitError("the work-group size exceeds the device's limit for this kernel");
    case CL_INVALID_GLOBAL_WORK_SIZE:
      throw ApiLimitError("the global work size is out of range");
    case CL_OUT_OF_RESOURCES:
      throw DeviceLimitError(fmt::format("the device ran out of resources while {}", action));
    default:
      throw SystemError(fmt::format("OpenCL returned error {} while {}", status, action));
  }
}

}  // namespace plumbline::backends::opencl
