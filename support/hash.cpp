#include "support/hash.hpp"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace plumbline {

std::string hash_text(std::string_view text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string hash_file(const std::filesystem::path& path) {
  constexpr std::uintmax_t max_bytes = std::uintmax_t{4} << 30U;
  try {
    return hash_text(read_file(path, max_bytes));
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace plumbline
