// Implements Hdf5File with libhdf5. A `description` parameter names the object in error messages.
#include <fmt/core.h>
#include <hdf5.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "snapshots/hdf5_file.hpp"
#include "support/errors.hpp"

namespace plumbline::snapshots {
namespace {

constexpr hssize_t max_attribute_value_count = 4096;

/// Returns `status` if it is not negative. Otherwise throws InputError with the innermost message of
/// libhdf5's error stack, which is the most specific.
template <class Status>
Status check_status(Status status, std::string_view description) {
  if (status >= 0) return status;
  std::string cause;
  const auto store_message = [](unsigned /*depth*/, const H5E_error2_t* error, void* destination) {
    if (error->desc != nullptr && error->maj_num != H5E_PLUGIN) {
      *static_cast<std::string*>(destination) = error->desc;
    }
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, store_message, &cause);
  throw InputError(fmt::format("libhdf5 cannot read {}: {}", description, cause));
}

/// Owns an HDF5 identifier of any kind.
class Handle {
 public:
  Handle(hid_t id, std::string_view description) : id_(check_status(id, description)) {}
  ~Handle() { H5Idec_ref(id_); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// Cluster file systems often do not support locks, and reading needs none.
Handle open_without_locking(const std::filesystem::path& path, std::string_view description) {
  const Handle access_properties(H5Pcreate(H5P_FILE_ACCESS), description);
#if H5_VERSION_GE(1, 12, 1) || (H5_VERS_MINOR == 10 && H5_VERSION_GE(1, 10, 7))
  H5Pset_file_locking(access_properties, false, true);
#endif
  return {H5Fopen(path.c_str(), H5F_ACC_RDONLY, access_properties), description};
}

class Dataset {
 public:
  Dataset(hid_t file, const std::string& path, std::string description)
      : description_(std::move(description)),
        handle_(H5Dopen2(file, path.c_str(), H5P_DEFAULT), description_),
        properties_(H5Dget_create_plist(handle_), description_),
        dataspace_(H5Dget_space(handle_), description_) {}

  hid_t get_creation_properties() const { return properties_; }
  bool is_virtual() const { return H5Pget_layout(properties_) == H5D_VIRTUAL; }
  hssize_t count_elements() const { return H5Sget_simple_extent_npoints(dataspace_); }

  std::vector<hsize_t> get_extents() const {
    std::vector<hsize_t> extents(check_status(H5Sget_simple_extent_ndims(dataspace_), description_));
    H5Sget_simple_extent_dims(dataspace_, extents.data(), nullptr);
    return extents;
  }

  /// Whether storage for every element is allocated in the dataset's own file.
  bool is_fully_written() const {
    if (H5Pget_external_count(properties_) > 0) return false;
    const std::vector<hsize_t> chunk_extents = get_chunk_extents();
    if (chunk_extents.empty()) return H5Dget_storage_size(handle_) > 0;
    const std::vector<hsize_t> extents = get_extents();
    hsize_t expected_chunk_count = 1;
    for (const auto [extent, chunk_extent] : std::views::zip(extents, chunk_extents)) {
      expected_chunk_count *= (extent + chunk_extent - 1) / chunk_extent;
    }
    hsize_t written_chunk_count = 0;
    check_status(H5Dget_num_chunks(handle_, dataspace_, &written_chunk_count), description_);
    return written_chunk_count >= expected_chunk_count;
  }

  void read_batches(const std::function<void(std::span<const double>)>& consume_rows) const {
    const Handle file_space(H5Dget_space(handle_), description_);
    std::vector<hsize_t> batch_extents = get_extents();
    const hsize_t row_count = batch_extents[0];
    const hsize_t rows_per_batch = choose_rows_per_batch();
    std::vector<double> values;
    for (std::array<hsize_t, 2> start{}; start[0] < row_count; start[0] += rows_per_batch) {
      batch_extents[0] = std::min(rows_per_batch, row_count - start[0]);
      values.resize(batch_extents[0] * (batch_extents.size() == 2 ? batch_extents[1] : 1));
      check_status(H5Sselect_hyperslab(file_space, H5S_SELECT_SET, start.data(), nullptr,
                                       batch_extents.data(), nullptr),
                   description_);
      const Handle memory_space(
          H5Screate_simple(static_cast<int>(batch_extents.size()), batch_extents.data(), nullptr),
          description_);
      check_status(H5Dread(handle_, H5T_NATIVE_DOUBLE, memory_space, file_space, H5P_DEFAULT, values.data()),
                   description_);
      consume_rows(values);
    }
  }

 private:
  /// Empty unless the dataset has a chunked layout.
  std::vector<hsize_t> get_chunk_extents() const {
    if (H5Pget_layout(properties_) != H5D_CHUNKED) return {};
    std::vector<hsize_t> extents(H5S_MAX_RANK);
    extents.resize(check_status(H5Pget_chunk(properties_, H5S_MAX_RANK, extents.data()), description_));
    return extents;
  }

  /// A batch consists of complete chunks, because a read decompresses every chunk that it overlaps. Their
  /// number is limited, because libhdf5 allocates several kilobytes per selected chunk.
  hsize_t choose_rows_per_batch() const {
    constexpr hsize_t default_row_count = 1 << 20;
    constexpr hsize_t max_chunk_count = 256;
    const std::vector<hsize_t> chunk_extents = get_chunk_extents();
    if (chunk_extents.empty()) return default_row_count;
    return chunk_extents[0] * std::clamp<hsize_t>(default_row_count / chunk_extents[0], 1, max_chunk_count);
  }

  std::string description_;
  Handle handle_;
  Handle properties_;
  Handle dataspace_;
};

/// The source file name or source dataset name of one mapping of a virtual dataset, depending on `get_name`.
std::string read_mapping_name(decltype(&H5Pget_virtual_filename) get_name, hid_t properties,
                              std::size_t mapping_index) {
  std::string name(check_status(get_name(properties, mapping_index, nullptr, 0), "a virtual dataset"), '\0');
  get_name(properties, mapping_index, name.data(), name.size() + 1);
  return name;
}

hssize_t count_attribute_values(hid_t attribute, std::string_view description) {
  return H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute), description));
}

class LibHdf5File : public Hdf5File {
 public:
  explicit LibHdf5File(const char* path) : path_(path), file_(open_without_locking(path, "the file")) {}

  // H5Lexists fails if an intermediate group is missing, which here means that the object is absent.
  bool has_object(const std::string& path) const override {
    return H5Lexists(file_, path.c_str(), H5P_DEFAULT) > 0;
  }

  bool has_attribute(const std::string& group, const std::string& name) const override {
    return has_object(group) &&
           check_status(H5Aexists_by_name(file_, group.c_str(), name.c_str(), H5P_DEFAULT), group) > 0;
  }

  std::vector<double> read_numeric_attribute(const std::string& group,
                                             const std::string& name) const override {
    if (!has_attribute(group, name)) return {};
    const Handle attribute = open_attribute(group, name);
    const H5T_class_t type_class = H5Tget_class(Handle(H5Aget_type(attribute), name));
    const hssize_t value_count = count_attribute_values(attribute, name);
    if (type_class != H5T_INTEGER && type_class != H5T_FLOAT) return {};
    if (value_count < 1 || value_count > max_attribute_value_count) return {};
    std::vector<double> values(value_count);
    check_status(H5Aread(attribute, H5T_NATIVE_DOUBLE, values.data()), name);
    return values;
  }

  std::optional<std::string> read_string_attribute(const std::string& group,
                                                   const std::string& name) const override {
    if (!has_attribute(group, name)) return std::nullopt;
    const Handle attribute = open_attribute(group, name);
    const Handle type(H5Aget_type(attribute), name);
    if (H5Tget_class(type) != H5T_STRING || count_attribute_values(attribute, name) != 1) return std::nullopt;
    if (H5Tis_variable_str(type) > 0) {
      char* characters = nullptr;
      check_status(H5Aread(attribute, type, static_cast<void*>(&characters)), name);
      const std::unique_ptr<char, decltype(&H5free_memory)> owner(characters, H5free_memory);
      return characters != nullptr ? characters : "";
    }
    std::string characters(H5Tget_size(type), '\0');
    check_status(H5Aread(attribute, type, characters.data()), name);
    return characters.substr(0, characters.find('\0'));
  }

  std::vector<std::size_t> get_dataset_shape(const std::string& path) const override {
    const Dataset dataset(file_, path, path);
    const hssize_t element_count = dataset.count_elements();
    const bool is_complete =
        element_count <= 0 || (dataset.is_virtual() ? count_mapped_elements(dataset, path) >= element_count
                                                    : dataset.is_fully_written());
    if (!is_complete)
      throw InputError(fmt::format("incomplete HDF5 file: {} was not completely written", path));
    return std::ranges::to<std::vector<std::size_t>>(dataset.get_extents());
  }

  void read_dataset(const std::string& path,
                    const std::function<void(std::span<const double>)>& consume_rows) const override {
    Dataset(file_, path, path).read_batches(consume_rows);
  }

 private:
  Handle open_attribute(const std::string& group, const std::string& name) const {
    return {H5Aopen_by_name(file_, group.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT), name};
  }

  std::filesystem::path resolve_source_path(const std::string& file_name) const {
    const std::filesystem::path path = file_name == "." ? path_ : path_.parent_path() / file_name;
    return std::filesystem::exists(path) ? path : path_.parent_path() / path.filename();
  }

  /// Counts the elements of a virtual dataset, as SWIFT writes them, that exist in its source files. libhdf5
  /// returns zeros for the others without an error.
  hssize_t count_mapped_elements(const Dataset& virtual_dataset, const std::string& path) const {
    const hid_t properties = virtual_dataset.get_creation_properties();
    std::size_t mapping_count = 0;
    check_status(H5Pget_virtual_count(properties, &mapping_count), path);
    hssize_t element_count = 0;
    for (std::size_t index = 0; index < mapping_count; ++index) {
      const hssize_t selected_count =
          H5Sget_select_npoints(Handle(H5Pget_virtual_vspace(properties, index), path));
      if (selected_count <= 0) continue;
      const std::string file_name = read_mapping_name(H5Pget_virtual_filename, properties, index);
      const std::string description = fmt::format("{}, which contains part of {}", file_name, path);
      const Handle source_file = open_without_locking(resolve_source_path(file_name), description);
      const Dataset source(source_file, read_mapping_name(H5Pget_virtual_dsetname, properties, index),
                           description);
      if (source.is_fully_written()) element_count += std::min(selected_count, source.count_elements());
    }
    return element_count;
  }

  std::filesystem::path path_;
  Handle file_;
};

}  // namespace
}  // namespace plumbline::snapshots

void plumbline_open_hdf5(const char* path, std::unique_ptr<plumbline::snapshots::Hdf5File>& file) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);  // Errors are thrown, so libhdf5 must not print them.
  file = std::make_unique<plumbline::snapshots::LibHdf5File>(path);
}
