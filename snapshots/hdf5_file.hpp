#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace plumbline::snapshots {

/// The subset of HDF5 that the snapshot reader needs. A loadable module implements it, because libhdf5
/// depends on about forty shared libraries that would otherwise be loaded by every command. `path` and
/// `group` are paths inside the file. Every function may throw InputError.
class Hdf5File {
 public:
  virtual ~Hdf5File() = default;

  virtual bool has_object(const std::string& path) const = 0;
  virtual bool has_attribute(const std::string& group, const std::string& name) const = 0;

  /// Returns an empty vector if the attribute is absent or not numeric.
  virtual std::vector<double> read_numeric_attribute(const std::string& group,
                                                     const std::string& name) const = 0;

  /// Returns nothing if the attribute is absent or not a string.
  virtual std::optional<std::string> read_string_attribute(const std::string& group,
                                                           const std::string& name) const = 0;

  /// Throws if the dataset was not completely written, because libhdf5 would return zeros for the rest.
  virtual std::vector<std::size_t> get_dataset_shape(const std::string& path) const = 0;

  /// Passes a dataset of rank 1 or 2 to `consume_rows`, in order and in batches of complete rows.
  virtual void read_dataset(const std::string& path,
                            const std::function<void(std::span<const double>)>& consume_rows) const = 0;
};

/// Loads the module and opens the file. Throws InputError, also if the module was not built.
std::unique_ptr<Hdf5File> open_hdf5_file(const std::filesystem::path& path);

}  // namespace plumbline::snapshots

/// The only symbol that the module exports.
extern "C" void plumbline_open_hdf5(const char* path, std::unique_ptr<plumbline::snapshots::Hdf5File>& file);
