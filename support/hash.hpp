#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// 128-bit hashes as 32 hexadecimal digits. They are not cryptographic.
namespace plumbline {

std::string hash_text(std::string_view text);

/// Returns an empty string if the file cannot be read.
std::string hash_file(const std::filesystem::path& path);

}  // namespace plumbline
