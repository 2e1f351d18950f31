#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "backends/cuda/bridge/plumbline_bridge_types.hpp"
#include "backends/cuda/build.hpp"
#include "backends/device/device.hpp"

// Launches the entries of a `kind = "cuda"` manifest, on a GPU or in the simulator.
namespace plumbline::backends::cuda {

/// Compiles the sources together with a generated table of the entries and symbols that the manifest names.
BuildConfig make_entry_table_config(const device::Build& build,
                                    const std::filesystem::path& manifest_directory);

/// The table in a library that was built from make_entry_table_config(build, ...).
class EntryTable {
 public:
  EntryTable(const std::filesystem::path& library, const device::Build& build);

  device::Signature get_signature(std::size_t entry_index) const;

  /// Sets the symbols, launches the entry and returns the cudaError_t. The offsets of regions are relative to
  /// the device address `base_address`.
  int launch_entry(const device::Launch& launch, std::uintptr_t base_address) const;

 private:
  const plumbline_bridge::Module* module_;
  std::vector<std::string> symbol_names_;
};

}  // namespace plumbline::backends::cuda
