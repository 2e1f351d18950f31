#include "backends/cuda/entry_table.hpp"

#include <cxxabi.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <ranges>
#include <span>

#include "backends/cuda/kernel_library.hpp"

namespace plumbline::backends::cuda {
namespace {

using device::KernelParameter;
using plumbline_bridge::ScalarKind;

/// The #line directives make the compiler attribute an undeclared name to the manifest.
std::string generate_table_source(const device::Build& build) {
  std::string entries;
  for (const auto& [index, entry] : std::views::enumerate(build.entries)) {
    const char* const hint = entry.ends_with('>') ? "" : " (a template needs its <arguments>)";
    entries += fmt::format("#line 1 \"the manifest's entry{}\"\nplumbline_bridge::make_entry<{}>({}),\n",
                           hint, index, entry);
  }
  std::string symbols;
  for (const std::string& name : build.symbols) {
    symbols += fmt::format("#line 1 \"the manifest's parameters\"\nPLUMBLINE_BRIDGE_SYMBOL({}, {}),\n",
                           name.substr(0, name.find_first_of(".[")), name);
  }
  return fmt::format(R"(const plumbline_bridge::Entry plumbline_entries[] = {{
{}{{}}}};
const plumbline_bridge::Symbol plumbline_symbols[] = {{
{}{{}}}};
extern "C" __attribute__((visibility("default"))) const plumbline_bridge::Module plumbline_module = {{
    plumbline_entries, plumbline_symbols}};
)",
                     entries, symbols);
}

std::optional<device::Scalar> find_scalar_type(const plumbline_bridge::TypeInfo& type) {
  if (type.scalar_kind == ScalarKind::none) return std::nullopt;
  const char prefix = type.scalar_kind == ScalarKind::floating_point   ? 'f'
                      : type.scalar_kind == ScalarKind::signed_integer ? 'i'
                                                                       : 'u';
  return parse_enum<device::Scalar>(fmt::format("{}{}", prefix, 8 * type.scalar_size));
}

KernelParameter make_parameter(const plumbline_bridge::TypeInfo& type) {
  const std::unique_ptr<char, void (*)(void*)> type_name(
      abi::__cxa_demangle(type.mangled_name, nullptr, nullptr, nullptr), std::free);
  return {.kind = type.is_pointer ? KernelParameter::Kind::buffer : KernelParameter::Kind::value,
          .type_name = type_name ? type_name.get() : "",
          .scalar = find_scalar_type(type),
          .size = type.size,
          .is_read_only = type.is_pointer && type.is_const};
}

/// The argument's bytes, with offsets into device memory converted to addresses.
device::Bytes encode_argument(const device::Argument& argument, std::uintptr_t base_address) {
  device::Bytes bytes =
      argument.kind == KernelParameter::Kind::value ? argument.value : device::Bytes(sizeof base_address);
  const auto write_pointer = [&](std::size_t value_offset, std::size_t memory_offset) {
    const std::uintptr_t address = base_address + memory_offset;
    std::memcpy(&bytes[value_offset], &address, sizeof address);
  };
  if (argument.kind == KernelParameter::Kind::buffer) write_pointer(0, argument.region.offset);
  for (const auto& [value_offset, memory_offset] : argument.pointers)
    write_pointer(value_offset, memory_offset);
  return bytes;
}

plumbline_bridge::LaunchConfiguration make_launch_configuration(const device::Launch& launch) {
  plumbline_bridge::LaunchConfiguration configuration{.shared_bytes = launch.shared_bytes};
  std::ranges::copy(launch.group_counts, configuration.grid_size);
  std::ranges::copy(launch.group_size, configuration.block_size);
  return configuration;
}

}  // namespace

BuildConfig make_entry_table_config(const device::Build& build,
                                    const std::filesystem::path& manifest_directory) {
  BuildConfig config{.directory = manifest_directory,
                     .sources = {.include_directories = build.includes, .flags = build.options},
                     .generated_files = read_bridge_headers(),
                     .calls_host_code = false};
  config.sources.include_directories.insert(config.sources.include_directories.begin(), manifest_directory);
  // The macros are defined in the source rather than with -D, because nvcc splits -D at commas, and because
  // they must not affect the CUDA headers.
  std::string text = "#include <plumbline_bridge.cuh>\n";
  for (const auto& [name, value] : build.defines) text += fmt::format("#define {} {}\n", name, value);
  for (const std::filesystem::path& source : build.sources) {
    text += fmt::format("#include \"{}\"\n", source.lexically_relative(manifest_directory).string());
  }
  config.generated_files["plumbline_entries.cu"] = text + generate_table_source(build);
  return config;
}

EntryTable::EntryTable(const std::filesystem::path& library, const device::Build& build)
    : module_(static_cast<const plumbline_bridge::Module*>(load_symbol(library, "plumbline_module"))),
      symbol_names_(build.symbols) {}

device::Signature EntryTable::get_signature(std::size_t entry_index) const {
  const plumbline_bridge::Entry& entry = module_->entries[entry_index];
  device::Signature signature{.arguments = std::vector<KernelParameter>()};
  for (const auto& type : std::span(entry.parameters, entry.parameter_count)) {
    signature.arguments->push_back(make_parameter(type));
  }
  for (const auto& [index, name] : std::views::enumerate(symbol_names_)) {
    KernelParameter& symbol = signature.symbols.emplace_back(make_parameter(module_->symbols[index].type));
    symbol.name = name;
    symbol.is_optional = true;
  }
  return signature;
}

int EntryTable::launch_entry(const device::Launch& launch, std::uintptr_t base_address) const {
  for (const auto& [index, symbol] : std::views::enumerate(launch.symbols)) {
    if (symbol.kind == KernelParameter::Kind::unused) continue;
    const device::Bytes value = encode_argument(symbol, base_address);
    if (const int status = module_->symbols[index].set_value(value.data(), value.size())) return status;
  }
  std::vector<device::Bytes> values;
  std::vector<const void*> value_addresses;
  values.reserve(launch.arguments.size());
  value_addresses.reserve(launch.arguments.size());
  for (const device::Argument& argument : launch.arguments) {
    value_addresses.push_back(values.emplace_back(encode_argument(argument, base_address)).data());
  }
  return module_->entries[launch.entry_index].launch_kernel(make_launch_configuration(launch),
                                                            value_addresses.data());
}

}  // namespace plumbline::backends::cuda
