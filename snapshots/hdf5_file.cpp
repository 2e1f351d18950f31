#include "snapshots/hdf5_file.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "support/errors.hpp"
#include "support/installation.hpp"

namespace plumbline::snapshots {

std::unique_ptr<Hdf5File> open_hdf5_file(const std::filesystem::path& path) {
  const std::filesystem::path module_path = get_library_directory() / "hdf5.so";
  if (!std::filesystem::exists(module_path)) {
    throw InputError(
        "the file is HDF5, but Plumbline was built without libhdf5; install libhdf5 and rebuild");
  }
  void* library = dlopen(module_path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry_point = library != nullptr ? dlsym(library, "plumbline_open_hdf5") : nullptr;
  if (entry_point == nullptr) throw SystemError(fmt::format("cannot load the HDF5 reader: {}", dlerror()));
  std::unique_ptr<Hdf5File> file;
  reinterpret_cast<decltype(&plumbline_open_hdf5)>(entry_point)(path.c_str(), file);
  return file;
}

}  // namespace plumbline::snapshots
