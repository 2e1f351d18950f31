#include "backends/device/backend.hpp"
#include "backends/glsl/device.hpp"

int main(int argc, char** argv) {
  using namespace plumbline::backends;
  return run_worker(
      argc, argv,
      device::make_backend({"LP_NUM_THREADS"}, glsl::find_adapters, &glsl::Adapter::info, glsl::open_device));
}
