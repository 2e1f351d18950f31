#include "workflows/runner/oracle_cache.hpp"

#include "backends/toolchain/build_cache.hpp"
#include "properties/suite/suite.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace plumbline::workflows {
namespace {

constexpr std::uintmax_t max_entry_bytes = std::uintmax_t{1} << 30U;

/// The file name is hash(key). The file starts with a checksum of the executable, key and value; a mismatch
/// is a cache miss. So a new build overwrites the entries of the previous one.
class OracleCache : public properties::PersistentCache {
 public:
  std::optional<std::string> find(std::string_view key) const override {
    const std::string key_hash = hash_text(key);
    try {
      const std::string content = read_file(get_entry_path(key_hash), max_entry_bytes);
      std::string value = content.substr(std::min(key_hash.size(), content.size()));
      return content.starts_with(compute_checksum(key_hash, value)) ? std::optional(std::move(value))
                                                                    : std::nullopt;
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  void add(std::string_view key, std::string_view value) const override {
    const std::string key_hash = hash_text(key);
    try {
      write_file(get_entry_path(key_hash), compute_checksum(key_hash, value).append(value));
    } catch (const SystemError&) {  // NOLINT(bugprone-empty-catch): the next run computes the value again
    }
  }

 private:
  std::filesystem::path get_entry_path(const std::string& key_hash) const {
    return directory_ / (key_hash + ".oracle");
  }

  std::string compute_checksum(const std::string& key_hash, std::string_view value) const {
    return hash_text(executable_hash_ + key_hash + hash_text(value));
  }

  std::filesystem::path directory_ = backends::open_user_cache().get_directory();
  std::string executable_hash_ = hash_file("/proc/self/exe");
};

}  // namespace

std::shared_ptr<const properties::PersistentCache> open_oracle_cache(std::uint64_t seed) {
  if (seed != properties::default_seed) return nullptr;
  try {
    return std::make_shared<OracleCache>();
  } catch (const SystemError&) {
    return nullptr;
  }
}

}  // namespace plumbline::workflows
