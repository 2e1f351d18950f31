#include "backends/device/backend.hpp"
#include "backends/opencl/device.hpp"
#include "backends/opencl/platforms.hpp"

int main(int argc, char** argv) {
  using namespace plumbline::backends;
  return run_worker(
      argc, argv,
      device::make_backend({"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT", "OCLGRIND_NUM_THREADS"},
                           opencl::find_devices, opencl::query_device_info, opencl::open_device));
}
