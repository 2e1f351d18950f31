#pragma once

#include <gmock/gmock.h>

#include <string>

#include "backends/manifest/manifest.hpp"
#include "support/errors.hpp"
#include "tests/fixtures/directories.hpp"

namespace plumbline::backends {

class ManifestFixture : public testing::Test {
 protected:
  /// Writes and reads a plugin's manifest. `top_level_lines` start on line 3.
  Manifest write_manifest(const std::string& top_level_lines, const std::string& contract_lines = "") const {
    const std::string text = "name = 'k'\nkind = 'plugin'\n" + top_level_lines +
                             "\n[contract]\nprecision = 'f64'\n" + contract_lines;
    return read_manifest(directory.write("kernel.toml", text));
  }

  test::TemporaryDirectory directory;
};

/// Matches a callable that throws an Error whose message contains `text`.
template <class Error>
auto throws_error(const std::string& text) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(text));
}

}  // namespace plumbline::backends
