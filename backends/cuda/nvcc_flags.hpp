#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace plumbline::backends::cuda {

/// Whether any of `flags` starts with one of `prefixes`.
bool has_flag(const std::vector<std::string>& flags, std::initializer_list<std::string_view> prefixes);

/// Whether `flags` contain -ccbin or its long form.
bool has_host_compiler_flag(const std::vector<std::string>& flags);

/// Whether `flags` contain -arch, -gencode or their long forms.
bool has_architecture_flag(const std::vector<std::string>& flags);

/// The flags that select the architectures and the host compiler, with their values.
std::vector<std::string> extract_target_flags(const std::vector<std::string>& flags);

/// Removes -ccbin or its long form, and its value.
std::vector<std::string> remove_host_compiler_flag(const std::vector<std::string>& flags);

/// The nvcc flags that also apply to GCC: -D, -U, -I, -L, -include and the values of -Xcompiler.
/// `--default-stream per-thread` becomes the macro that it defines.
std::vector<std::string> extract_host_flags(const std::vector<std::string>& flags);

}  // namespace plumbline::backends::cuda
