#include "backends/worker/client.hpp"

#include "backends/worker/worker_executable.hpp"
#include "tests/backends/toolchain/installation_fixture.hpp"

namespace plumbline::backends {
namespace {

TEST(ChooseDevice, PrefersGpuAmongMatchingDevices) {
  const std::vector<Device> devices{{"Simulator", "", DeviceClass::simulated},
                                    {"EPYC", "PoCL", DeviceClass::cpu},
                                    {"H100", "", DeviceClass::gpu}};

  EXPECT_EQ(choose_device(devices, ""), 2);
  EXPECT_EQ(choose_device(devices, "pocl"), 1);
  EXPECT_EQ(choose_device(devices, "simulated"), 0);
  EXPECT_THAT([&] { choose_device(devices, "Radeon"); },
              throws_error<MissingDeviceError>("available devices: Simulator (simulated), EPYC"));
}

class WorkerStartup : public InstallationFixture {
 protected:
  /// Installs an OpenCL worker that links `libraries`, which are built in `directory` and define
  /// get_status().
  void link_worker(const std::vector<std::string>& libraries) const {
    create_directories(get_library_directory());
    directory.write("library.c", "int get_status(void) { return 0; }");
    directory.write("main.c", "int get_status(void);\nint main(void) { return get_status(); }");
    std::vector<std::string> command{"cc", "main.c", "-o", get_worker_path(BackendKind::opencl),
                                     "-Wl,--no-as-needed"};
    for (const std::string& library : libraries) {
      run_compiler({"cc", "-shared", "-fPIC", "library.c", "-o", library, "-Wl,-soname," + library});
      command.push_back(library);
    }
    command.push_back("-Wl,-rpath," + directory.path().string());
    run_compiler(command);
  }

  void run_compiler(const std::vector<std::string>& command) const {
    const ProcessResult result = run_process({.arguments = command, .working_directory = directory.path()});
    ASSERT_EQ(result.exit_status, 0) << result.standard_error;
  }

  void remove_library(const char* name) const { std::filesystem::remove(directory.path() / name); }

  static void start_worker() { list_devices(BackendKind::opencl); }
};

TEST_F(WorkerStartup, MissingBackendIsMissingDependency) {
  EXPECT_THAT(start_worker, throws_error<MissingDependencyError>("built without its opencl back end"));
}

TEST_F(WorkerStartup, MissingDriverLibraryIsMissingDependency) {
  link_worker({"libOpenCL.so.99"});

  remove_library("libOpenCL.so.99");

  EXPECT_THAT(start_worker, throws_error<MissingDependencyError>("libOpenCL.so.99"));
}

TEST_F(WorkerStartup, MissingRequiredLibraryIsSystemError) {
  link_worker({"libOpenCL.so.99", "librequired.so"});

  remove_library("librequired.so");
  EXPECT_THAT(start_worker, throws_error<SystemError>("librequired.so"));

  remove_library("libOpenCL.so.99");
  EXPECT_THAT(start_worker, throws_error<SystemError>("worker cannot start"));
}

TEST_F(WorkerStartup, UndefinedSymbolIsSystemError) {
  link_worker({"librequired.so"});

  directory.write("library.c", "int unrelated_symbol;");
  run_compiler({"cc", "-shared", "-fPIC", "library.c", "-o", "librequired.so"});

  EXPECT_THAT(start_worker, throws_error<SystemError>("get_status"));
}

}  // namespace
}  // namespace plumbline::backends
