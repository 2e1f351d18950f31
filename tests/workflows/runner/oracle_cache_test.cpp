#include "workflows/runner/oracle_cache.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>

#include "properties/suite/suite.hpp"
#include "support/files.hpp"
#include "tests/fixtures/directories.hpp"

namespace plumbline::test {
namespace {

class OracleCache : public testing::Test {
 protected:
  void SetUp() override {
    setenv("PLUMBLINE_CACHE", directory.path().c_str(), 1);
    cache = workflows::open_oracle_cache(properties::default_seed);
    cache->add("key", "value");
    file = *std::filesystem::directory_iterator(directory.path() / "compiled");
  }

  void TearDown() override { unsetenv("PLUMBLINE_CACHE"); }

  TemporaryDirectory directory;
  std::shared_ptr<const properties::PersistentCache> cache;
  std::filesystem::path file;
};

TEST_F(OracleCache, ReturnsStoredValueForSameKeyOnly) {
  EXPECT_EQ(workflows::open_oracle_cache(properties::default_seed)->find("key"), "value");
  EXPECT_EQ(cache->find("other key"), std::nullopt);
}

TEST_F(OracleCache, CorruptEntryIsCacheMiss) {
  std::string content = read_file(file, 100);
  content.back() = 's';

  for (const std::string& corrupt_content : {content, content.substr(0, 33), std::string()}) {
    write_file(file, corrupt_content);
    EXPECT_EQ(cache->find("key"), std::nullopt);
  }
}

TEST_F(OracleCache, IgnoresWriteFailure) {
  std::filesystem::remove(file);
  std::filesystem::create_directories(file / "obstruction");

  cache->add("key", "value");

  EXPECT_EQ(cache->find("key"), std::nullopt);
}

TEST_F(OracleCache, IsDisabledForNonDefaultSeed) { EXPECT_EQ(workflows::open_oracle_cache(2), nullptr); }

}  // namespace
}  // namespace plumbline::test
