#pragma once

#include <filesystem>

#include "support/installation.hpp"
#include "tests/backends/manifest/manifest_fixture.hpp"

namespace plumbline::backends {

/// Makes an empty temporary directory the installation root, so that a test cannot modify the build tree.
class InstallationFixture : public ManifestFixture {
 protected:
  InstallationFixture() { set_installation_root(root); }
  ~InstallationFixture() override { set_installation_root({}); }

  const std::filesystem::path root = canonical(directory.path()) / "root";
};

}  // namespace plumbline::backends
