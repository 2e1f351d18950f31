#include "backends/manifest/manifest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/installation.hpp"
#include "support/spelling.hpp"
#include "support/toml/writer.hpp"

namespace plumbline::backends {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t max_manifest_version = 1;
constexpr std::size_t max_manifest_bytes = std::size_t{1} << 20U;
constexpr std::size_t max_name_bytes = 200;
constexpr const char* manifest_file_name = "kernel.toml";

/// Leaves `value` unchanged if `key` is absent.
template <class Value>
void read_key(const TomlTable& table, std::string_view key, Value& value) {
  value = table.get_or<Value>(key, value);
}

template <class Value>
void read_key(const TomlTable& table, std::string_view key, std::optional<Value>& value) {
  value = table.get_optional<Value>(key);
}

fs::path read_existing_path(const TomlValue& value, fs::file_type expected_type) {
  auto path = value.as<fs::path>();
  std::error_code ignored;
  if (fs::status(path, ignored).type() == expected_type) return path;
  value.throw_error(fmt::format(
      "there is no {} {}", expected_type == fs::file_type::directory ? "directory" : "file", path.string()));
}

std::vector<TomlValue> read_list(const TomlTable& table, std::string_view key) {
  return table.get_or<std::vector<TomlValue>>(key);
}

/// Booleans become 1 and 0, because `#if true` is false in C before C23.
std::string format_macro_value(const TomlValue& value) {
  if (value.get_type() != TomlValue::Type::boolean) return value.format_literal();
  return value.as<bool>() ? "1" : "0";
}

std::vector<std::string> read_defines(const TomlTable& table) {
  std::vector<std::string> defines;
  for (const TomlValue& element : read_list(table, "defines")) {
    if (element.get_type() != TomlValue::Type::table) {
      defines.push_back(element.as<std::string>());
      continue;
    }
    for (const auto& [name, value] : element.as<TomlTable>().list_entries()) {
      defines.push_back(name + "=" + format_macro_value(value));
    }
  }
  return defines;
}

std::string read_library(const TomlValue& value) {
  const auto name = value.as<std::string>();
  const bool is_path =
      name.contains('/') || name.contains(".so") || name.ends_with(".a") || name.ends_with(".o");
  return is_path ? read_existing_path(value, fs::file_type::regular).string() : name;
}

Sources read_sources(const TomlTable& table) {
  Sources sources{.defines = read_defines(table), .flags = table.get_or<std::vector<std::string>>("flags")};
  for (const std::string_view key : {"source", "sources"}) {
    for (const TomlValue& file : read_list(table, key)) {
      sources.files.push_back(read_existing_path(file, fs::file_type::regular));
    }
  }
  for (const TomlValue& directory : read_list(table, "includes")) {
    sources.include_directories.push_back(read_existing_path(directory, fs::file_type::directory));
  }
  for (const TomlValue& library : read_list(table, "libraries")) {
    sources.libraries.push_back(read_library(library));
  }
  return sources;
}

std::string read_name(const TomlTable& table) {
  auto name = table.get<std::string>("name");
  const bool is_printable =
      std::ranges::none_of(name, [](unsigned char character) { return character < ' '; });
  if (is_printable && !name.empty() && name.size() <= max_name_bytes) return name;
  table.at("name").throw_error(fmt::format("name = {}; expected 1 to {} bytes without control characters",
                                           format_toml_string(name.substr(0, max_name_bytes)),
                                           max_name_bytes));
}

std::optional<double> read_timeout(const TomlTable& table) {
  const auto timeout_seconds = table.get_optional<double>("timeout");
  if (!timeout_seconds || (std::isfinite(*timeout_seconds) && *timeout_seconds > 0)) return timeout_seconds;
  table.at("timeout").throw_error(
      fmt::format("timeout = {}; expected a finite number of seconds > 0", *timeout_seconds));
}

void require_supported_version(const TomlTable& table) {
  const auto version = table.get_or<std::uint64_t>("version", max_manifest_version);
  if (version <= max_manifest_version) return;
  table.at("version").throw_error(
      fmt::format("version = {}; this release of Plumbline reads manifests up to version {}", version,
                  max_manifest_version));
}

void validate_plugin_keys(const Manifest& manifest) {
  if (!get_backend_traits(manifest.kind).uses_plugin_interface) {
    if (manifest.library) {
      manifest.table.at("library").throw_error(
          fmt::format(R"(library requires kind = "plugin", but kind = "{}")", manifest.kind));
    }
    return;
  }
  manifest.table.reject_unknown_keys();
  if (manifest.library.has_value() != manifest.sources.files.empty()) {
    manifest.table.throw_error("a plugin requires either library or source, but not both");
  }
}

fs::path get_bundled_kernel_directory() { return get_data_directory() / "impls"; }

bool has_code_extension(const fs::path& path) {
  return path.has_extension() && std::ranges::any_of(backend_table, [&](const BackendTraits& backend) {
           return std::ranges::contains(backend.code_extensions, path.extension().native());
         });
}

[[noreturn]] void throw_unknown_kernel_error(const std::string& name) {
  std::vector<std::string> bundled_names;
  for (const Manifest& manifest : list_bundled_manifests()) bundled_names.push_back(manifest.name);
  const std::string suggestion = format_suggestion(name, bundled_names);
  throw InputError(fmt::format("'{}' is neither a bundled kernel nor a file{}", name,
                               suggestion.empty() ? "; `plumbline list` shows the names" : suggestion));
}

}  // namespace

Contract read_contract(const TomlTable& table) {
  Contract contract;
  for_each_member(contract, [&](const auto& member, auto& value) { read_key(table, member.key, value); });
  if (const std::optional<TomlValue> value = table.find("fixed_eps")) {
    const auto eps = value->as<double>();
    if (contract.fixed_eps2) value->throw_error("fixed_eps and fixed_eps2 are both set; expected only one");
    if (eps < 0) value->throw_error(fmt::format("fixed_eps = {}; expected a value >= 0", eps));
    contract.fixed_eps2 = eps * eps;
  }
  table.reject_unknown_keys();
  if (!table.find("precision")) table.throw_error(R"([contract] requires precision = "f32" or "f64")");
  try {
    validate_contract(contract);
  } catch (const ContractError& error) {
    const std::optional<TomlValue> invalid_value = table.find(error.key);
    if (invalid_value) invalid_value->throw_error(error.what());
    table.throw_error(error.what());
  }
  return contract;
}

Manifest parse_manifest(std::string_view text, const fs::path& path) {
  const TomlTable table = TomlTable::parse(text, path);
  require_supported_version(table);
  const fs::path absolute_path = fs::absolute(path);
  Manifest manifest{.path = fs::weakly_canonical(absolute_path.parent_path()) / absolute_path.filename(),
                    .text = std::string(text),
                    .description = table.get_or<std::string>("description"),
                    .sources = read_sources(table),
                    .timeout_seconds = read_timeout(table),
                    .table = table};
  if (const auto library = table.find("library")) {
    manifest.library = read_existing_path(*library, fs::file_type::regular);
  }
  // Required keys are read last, so that a missing one is not matched to a valid optional key as a typo.
  manifest.name = read_name(table);
  manifest.kind = table.get<BackendKind>("kind");
  manifest.contract = read_contract(table.get<TomlTable>("contract"));
  validate_plugin_keys(manifest);
  return manifest;
}

Manifest read_manifest(const fs::path& path) {
  return parse_manifest(read_file(path, max_manifest_bytes), path);
}

std::vector<Manifest> list_bundled_manifests() {
  std::vector<Manifest> manifests;
  std::error_code ignored;
  for (const fs::path& directory : fs::directory_iterator(get_bundled_kernel_directory(), ignored)) {
    const fs::path path = directory / manifest_file_name;
    if (fs::exists(path, ignored)) manifests.push_back(read_manifest(path));
  }
  std::ranges::sort(manifests, {}, &Manifest::name);
  return manifests;
}

Manifest find_manifest(const std::string& name_or_path) {
  const fs::path path = name_or_path;
  if (has_code_extension(path)) {
    throw InputError(name_or_path +
                     " is code, not a manifest; `plumbline init SOURCE` generates a manifest for a source");
  }
  const bool is_name = name_or_path.find_first_of("/.") == std::string::npos;
  std::error_code ignored;
  const fs::path bundled_path = get_bundled_kernel_directory() / path / manifest_file_name;
  if (is_name && fs::exists(bundled_path, ignored)) return read_manifest(bundled_path);
  if (fs::is_directory(path, ignored)) return read_manifest(path / manifest_file_name);
  if (!is_name || fs::exists(path, ignored)) return read_manifest(path);
  throw_unknown_kernel_error(name_or_path);
}

BackendKind select_backend(const Manifest& manifest) {
  if (!get_backend_traits(manifest.kind).uses_plugin_interface) return manifest.kind;
  for (const BackendKind kind : list_backend_kinds()) {
    const std::string_view extension = get_backend_traits(kind).plugin_source_extension;
    const auto has_extension = [&](const fs::path& file) { return file.extension() == extension; };
    if (!extension.empty() && std::ranges::any_of(manifest.sources.files, has_extension)) return kind;
  }
  return manifest.kind;
}

}  // namespace plumbline::backends
