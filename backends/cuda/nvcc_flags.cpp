#include "backends/cuda/nvcc_flags.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace plumbline::backends::cuda {

bool has_flag(const std::vector<std::string>& flags, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) {
    return std::ranges::any_of(flags, [=](const std::string& flag) { return flag.starts_with(prefix); });
  });
}

bool has_host_compiler_flag(const std::vector<std::string>& flags) {
  return has_flag(flags, {"-ccbin", "--compiler-bindir"});
}

bool has_architecture_flag(const std::vector<std::string>& flags) {
  return has_flag(flags, {"-arch", "--gpu-architecture", "-gencode", "--generate-code"});
}

std::vector<std::string> extract_target_flags(const std::vector<std::string>& flags) {
  std::vector<std::string> target_flags;
  for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
    if (!has_architecture_flag({*flag}) && !has_host_compiler_flag({*flag})) continue;
    target_flags.push_back(*flag);
    if (!flag->contains('=') && flag + 1 != flags.end()) target_flags.push_back(*++flag);
  }
  return target_flags;
}

std::vector<std::string> remove_host_compiler_flag(const std::vector<std::string>& flags) {
  std::vector<std::string> remaining_flags;
  for (std::size_t index = 0; index < flags.size(); ++index) {
    if (!has_host_compiler_flag({flags[index]})) {
      remaining_flags.push_back(flags[index]);
    } else if (!flags[index].contains('=')) {
      ++index;
    }
  }
  return remaining_flags;
}

std::vector<std::string> extract_host_flags(const std::vector<std::string>& flags) {
  std::vector<std::string> host_flags;
  for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
    const bool has_next = flag + 1 != flags.end();
    if (has_flag({*flag}, {"-Xcompiler", "--compiler-options"})) {
      if (flag->contains('=')) {
        host_flags.append_range(split_text(flag->substr(flag->find('=') + 1), ','));
      } else if (has_next) {
        host_flags.append_range(split_text(*++flag, ','));
      }
    } else if (has_flag({*flag}, {"-default-stream", "--default-stream"})) {
      const std::string& value = flag->contains('=') || !has_next ? *flag : *++flag;
      if (value.ends_with("per-thread")) host_flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
    } else if (has_flag({*flag}, {"-D", "-U", "-I", "-L", "-include"})) {
      host_flags.push_back(*flag);
      if (has_next && (flag->size() == 2 || *flag == "-include")) host_flags.push_back(*++flag);
    }
  }
  std::erase(host_flags, "");
  return host_flags;
}

}  // namespace plumbline::backends::cuda
