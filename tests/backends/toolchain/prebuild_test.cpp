#include "backends/toolchain/prebuild.hpp"

#include <cstdlib>

#include "backends/toolchain/compile.hpp"
#include "support/subprocess.hpp"
#include "tests/backends/toolchain/installation_fixture.hpp"

namespace plumbline::backends {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Prebuild : public InstallationFixture {
 protected:
  Prebuild() {
    directory.write("k.c", "#include \"direct.h\"\nint value;\n");
    directory.write("direct.h", "");
    setenv("PLUMBLINE_CACHE", (directory.path() / "cache").c_str(), 1);
  }
  ~Prebuild() override { unsetenv("PLUMBLINE_CACHE"); }

  CompileJob make_job() const {
    const Manifest manifest = write_manifest("source = 'k.c'");
    return {.compiler = "cc",
            .working_directory = manifest.get_directory(),
            .options = {"-shared", "-fPIC"},
            .sources = manifest.sources};
  }

  PrebuildResult prebuild_job(const CompileJob& job, PrebuildMode mode) const {
    return prebuild_kernel(write_manifest("source = 'k.c'"), mode,
                           [&](const Manifest&) { compile_library(job); });
  }

  template <class Error>
  PrebuildResult prebuild_with_error(PrebuildMode mode) const {
    return prebuild_kernel(write_manifest("source = 'k.c'"), mode,
                           [](const Manifest&) { throw Error("injected error"); });
  }

  fs::path get_canonical_path(const char* name) const { return canonical(directory.path() / name); }
};

TEST_F(Prebuild, LibraryIsFoundWithoutCompiler) {
  CompileJob job = make_job();
  prebuild_job(job, PrebuildMode::strict);

  job.compiler = "missing-compiler";

  EXPECT_THAT(compile_library(job).string(), testing::StartsWith(get_prebuilt_directory()));
}

TEST_F(Prebuild, LibraryIsFoundWithoutItsSystemHeaders) {
  directory.write("direct.h", "#include <installed.h>\n");
  const fs::path header = canonical(directory.write("system/installed.h", ""));
  CompileJob job = make_job();
  job.options.insert(job.options.end(), {"-isystem", header.parent_path()});
  ASSERT_THAT(prebuild_job(job, PrebuildMode::strict).input_files, testing::Contains(header));

  fs::remove(header);
  job.compiler = "missing-compiler";

  EXPECT_THAT(compile_library(job).string(), testing::StartsWith(get_prebuilt_directory()));
}

TEST_F(Prebuild, ListsExactlyItsJobInputs) {
  directory.write("direct.h", "#define NAME \"indirect.h\"\n#include NAME\n");
  for (const char* name : {"indirect.h", "unused.h", "system/nested/runtime.h"}) directory.write(name, "");
  run_process({.arguments = {"ar", "r", "runtime.a"}, .working_directory = directory.path()});
  CompileJob job = make_job();
  job.options.emplace_back("-ffreestanding");  // Omits the implicit system header stdc-predef.h.
  job.system_include_directories = {directory.path() / "system"};
  job.archives = {directory.path() / "runtime.a"};

  const PrebuildResult result = prebuild_job(job, PrebuildMode::strict);

  EXPECT_THAT(
      result.input_files,
      UnorderedElementsAre(get_canonical_path("kernel.toml"), get_canonical_path("k.c"),
                           get_canonical_path("direct.h"), get_canonical_path("indirect.h"),
                           get_canonical_path("system/nested/runtime.h"), get_canonical_path("runtime.a")));
}

TEST_F(Prebuild, WarningFailsOnlyInStrictMode) {
  directory.write("direct.h", "static int unused_variable;\n");

  EXPECT_EQ(prebuild_job(make_job(), PrebuildMode::lenient).skip_reason, "");
  EXPECT_THAT([&] { prebuild_job(make_job(), PrebuildMode::strict); },
              throws_error<InputError>("unused_variable"));
}

TEST_F(Prebuild, SkippedKernelStillListsInputs) {
  directory.write("direct.h", "#error intentional\n");

  const PrebuildResult result = prebuild_job(make_job(), PrebuildMode::lenient);

  EXPECT_THAT(result.skip_reason, HasSubstr("intentional"));
  EXPECT_THAT(result.input_files, testing::Contains(get_canonical_path("direct.h")));
}

TEST_F(Prebuild, StrictModeToleratesOnlyMissingDependency) {
  constexpr PrebuildMode mode = PrebuildMode::strict;

  EXPECT_EQ(prebuild_with_error<MissingDependencyError>(mode).skip_reason, "injected error");
  EXPECT_THROW(prebuild_with_error<UnsupportedFeatureError>(mode), UnsupportedFeatureError);
  EXPECT_THROW(prebuild_with_error<MissingDeviceError>(mode), MissingDeviceError);
  EXPECT_THROW(prebuild_with_error<SimulatorError>(mode), SimulatorError);
}

TEST_F(Prebuild, LenientModeToleratesKernelErrorsButNotSystemError) {
  constexpr PrebuildMode mode = PrebuildMode::lenient;

  EXPECT_EQ(prebuild_with_error<UnsupportedFeatureError>(mode).skip_reason, "injected error");
  EXPECT_EQ(prebuild_with_error<SimulatorError>(mode).skip_reason, "injected error");
  EXPECT_THROW(prebuild_with_error<SystemError>(mode), SystemError);
}

TEST_F(Prebuild, DepfileEscapesSpecialCharacters) {
  EXPECT_EQ(format_depfile("/build/k.prebuilt", {"/src/a b.c", "/src/c#$.h"}),
            "/build/k.prebuilt: \\\n  /src/a\\ b.c \\\n  /src/c\\#$$.h\n");
}

}  // namespace
}  // namespace plumbline::backends
