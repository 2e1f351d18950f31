#include "backends/cuda/toolkit_names.hpp"

#include <algorithm>
#include <string>

#include "backends/cuda/build.hpp"
#include "backends/cuda/compiler_output.hpp"
#include "support/source/lexer.hpp"
#include "support/text.hpp"

namespace plumbline::backends::cuda {
namespace {

bool is_listed(const std::string& list_name, std::string_view name) {
  std::string names = " " + read_source(get_cuda_data_directory() / "toolkit-names" / (list_name + ".txt"));
  std::ranges::replace(names, '\n', ' ');
  return names.contains(" " + std::string(name) + " ");
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [=](std::string_view prefix) { return text.starts_with(prefix); });
}

/// `cg` is the conventional alias of cooperative_groups.
bool is_toolkit_scope(std::string_view scope) {
  return is_any_of(scope.substr(0, scope.find("::")),
                   {"cub", "cooperative_groups", "cg", "cudaDeviceProp", "cudaFuncAttributes"});
}

bool is_toolkit_library(std::string_view name) {
  if (name.ends_with("_static")) name.remove_suffix(std::string_view("_static").size());
  return is_any_of(name, {"cublas", "cublasLt", "cudadevrt", "cufft", "cufftw", "culibos", "cupti", "curand",
                          "cusolver", "cusparse", "nccl", "nvJitLink", "nvToolsExt", "nvidia-ml", "nvrtc"});
}

bool is_toolkit_name(const MissingName& missing) {
  switch (missing.kind) {
    case MissingName::Kind::header:
      return is_listed("headers", missing.name);
    case MissingName::Kind::library:
      return is_toolkit_library(missing.name);
    case MissingName::Kind::identifier:
      break;
  }
  if (missing.scope.empty()) return is_listed("identifiers", missing.name);
  return is_toolkit_scope(missing.scope) && is_listed("members", missing.name);
}

/// An undeclared name is not a typo if an earlier diagnostic quotes it, because its declaration may have
/// failed.
bool has_misspelled_toolkit_name(std::string_view compiler_output) {
  std::string earlier_output;
  for (const std::string& line : split_lines(compiler_output)) {
    const std::optional<MissingName> missing = parse_missing_name(line);
    if (missing && starts_with_any(missing->name, {"__", "atomic", "cuda", "make_"}) &&
        !earlier_output.contains(missing->name) && !is_toolkit_name(*missing)) {
      return true;
    }
    earlier_output += line;
  }
  return false;
}

}  // namespace

bool reports_only_missing_toolkit_names(std::string_view compiler_output) {
  const std::string first_error = find_first_error(compiler_output);
  // If the toolkit's headers are in a system directory, GCC finds one that the simulator does not replace,
  // and the toolkit's vector types then conflict with the simulator's.
  if (first_error.contains("/vector_types.h:") && first_error.contains("redefinition of")) return true;
  const std::optional<MissingName> missing = parse_missing_name(first_error);
  return missing && is_toolkit_name(*missing) && !has_misspelled_toolkit_name(compiler_output);
}

}  // namespace plumbline::backends::cuda
