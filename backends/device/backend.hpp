#pragma once

#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include "backends/device/kernel.hpp"
#include "backends/worker/server.hpp"

namespace plumbline::backends::device {

/// Creates the back end for an API that can have several devices. `find_devices()` returns a vector of
/// handles, `query_info(handle)` a DeviceInfo, and `open_device(handle)` a Device. The environment variables
/// in `thread_count_variables` set the thread count of drivers that run on the CPU.
Backend make_backend(const std::vector<const char*>& thread_count_variables, auto find_devices,
                     auto query_info, auto open_device) {
  const auto describe_devices = [query_info](const auto& handles) {
    std::vector<backends::Device> devices;
    for (const auto& handle : handles) {
      const DeviceInfo info = std::invoke(query_info, handle);
      devices.push_back({info.name, info.driver, info.device_class});
    }
    return devices;
  };
  const auto open_device_kernel = [=](const Manifest& manifest, const WorkerSession& session) {
    for (const char* name : thread_count_variables)
      setenv(name, std::to_string(session.thread_count).c_str(), 1);
    return make_kernel(manifest, [&] {
      const auto handles = find_devices();
      return open_device(handles[choose_device(describe_devices(handles), session.device)]);
    });
  };
  return {.open_kernel = open_device_kernel,
          .list_devices = [=] { return describe_devices(find_devices()); }};
}

}  // namespace plumbline::backends::device
