#include <future>

#include "support/subprocess.hpp"
#include "tests/backends/plugin/plugin_fixture.hpp"

namespace plumbline::backends {
namespace {

namespace fs = std::filesystem;

/// The kernel returns the macro VALUE. A wrapper of the compiler appends one byte to a log per compilation.
class CompileCache : public PluginFixture {
 protected:
  CompileCache() {
    directory.write("k.c", make_source("f->acceleration[0] = VALUE;", "#include \"value.h\""));
    directory.write("value.h", "#define VALUE 1\n");
    directory.write("log", "");
    const std::string script =
        "#!/bin/sh\ncase \"$*\" in *' -c '*) printf x >>\"${0%/*}/log\"; esac\nexec cc \"$@\"\n";
    fs::permissions(directory.write("logging-cc", script), fs::perms::owner_all);
  }

  double run_kernel(const Manifest& manifest) const {
    return compute_first_output(
        *open_plugin(manifest, {.environment = {{"CC", directory.path() / "logging-cc"}}}));
  }

  double run_kernel(const std::string& manifest_lines = "") const {
    return run_kernel(write_manifest("source = 'k.c'\n" + manifest_lines));
  }

  std::size_t count_compilations() const { return directory.read("log").size(); }
};

TEST_F(CompileCache, CopyInAnotherDirectoryIsCacheHit) {
  run_kernel();
  for (const char* name : {"k.c", "value.h", "kernel.toml"}) {
    directory.write(fs::path("my café") / name, directory.read(name));
  }

  EXPECT_EQ(run_kernel(read_manifest(directory.path() / "my café/kernel.toml")), 1);
  EXPECT_EQ(count_compilations(), 1);
}

TEST_F(CompileCache, TracksHeadersAndDefines) {
  ASSERT_EQ(run_kernel(), 1);

  directory.write("value.h", "#define VALUE (2 * SCALE)\n");

  EXPECT_EQ(run_kernel("defines = ['SCALE=1']"), 2);
  EXPECT_EQ(run_kernel("defines = {SCALE = 3}"), 6);
}

TEST_F(CompileCache, TracksHeaderIncludedThroughMacro) {
  directory.write("value.h", "#define NAME \"with space.h\"\n#include NAME\n");
  directory.write("with space.h", "#define VALUE 3\n");
  ASSERT_EQ(run_kernel(), 3);
  ASSERT_EQ(run_kernel(), 3);

  directory.write("with space.h", "#define VALUE 4\n");

  EXPECT_EQ(run_kernel(), 4);
  EXPECT_EQ(count_compilations(), 2);
}

TEST_F(CompileCache, TracksSystemHeader) {
  directory.write("value.h", "#include <installed.h>\n");
  const std::string flags = "flags = ['-isystem', '" + (directory.path() / "system").string() + "']";
  directory.write("system/installed.h", "#include <version.h>\n");
  directory.write("system/version.h", "#define VALUE 3\n");
  ASSERT_EQ(run_kernel(flags), 3);
  ASSERT_EQ(run_kernel(flags), 3);

  directory.write("system/version.h", "#define VALUE 4\n");

  EXPECT_EQ(run_kernel(flags), 4);
  EXPECT_EQ(count_compilations(), 2);
}

TEST_F(CompileCache, TracksHeaderInCompilerSearchPath) {
  directory.write("value.h", "#include <installed.h>\n");
  const WorkerOptions options{.environment = {{"C_INCLUDE_PATH", directory.path() / "system"}}};

  for (const int value : {5, 6}) {
    directory.write("system/installed.h", "#define VALUE " + std::to_string(value));

    EXPECT_EQ(compute_first_output(*open_plugin(write_manifest("source = 'k.c'"), options)), value);
  }
}

TEST_F(CompileCache, LocalFileDoesNotShadowStandardHeader) {
  directory.write("stdint.h", "#error the local header was included\n");

  EXPECT_EQ(run_kernel(), 1);
}

TEST_F(CompileCache, TracksLinkedObject) {
  directory.write("value.h", "extern int value;\n#define VALUE value\n");

  for (const int value : {5, 6}) {
    directory.write("v.c", "int value = " + std::to_string(value) + ";");
    run_process({.arguments = {"cc", "-c", "-fPIC", "v.c"}, .working_directory = directory.path()});

    EXPECT_EQ(run_kernel("libraries = 'v.o'"), value);
  }
}

TEST_F(CompileCache, TracksArchiveInFlagsOrLibraryPath) {
  directory.write("value.h", "extern int value;\n#define VALUE value\n");
  const WorkerOptions options{.environment = {{"LIBRARY_PATH", directory.path() / "lib"}}};

  for (const int value : {5, 6}) {
    directory.write("lib/v.c", "int value = " + std::to_string(value) + ";");
    run_process({.arguments = {"sh", "-c", "cc -c -fPIC v.c && ar r libv.a v.o"},
                 .working_directory = directory.path() / "lib"});

    EXPECT_EQ(run_kernel("flags = ['-L', 'lib']\nlibraries = 'v'"), value);
    EXPECT_EQ(run_kernel("flags = '-Wl,lib/libv.a'"), value);
    EXPECT_EQ(compute_first_output(*open_plugin(write_manifest("source = 'k.c'\nlibraries = 'v'"), options)),
              value);
  }
}

TEST_F(CompileCache, TracksFlagsInCompilerVariable) {
  directory.write("value.h", "");

  for (const int value : {1, 2}) {
    const WorkerOptions options{.environment = {{"CC", "cc -DVALUE=" + std::to_string(value)}}};

    EXPECT_EQ(compute_first_output(*open_plugin(write_manifest("source = 'k.c'"), options)), value);
  }
}

TEST_F(CompileCache, TruncatedFileIsCacheMiss) {
  for (const std::string extension : {".so", ".entry"}) {
    run_kernel();
    for (const fs::path& file : fs::directory_iterator(directory.path() / "cache/compiled")) {
      if (file.extension() == extension) fs::resize_file(file, 36);
    }

    EXPECT_EQ(run_kernel(), 1);
  }
  EXPECT_EQ(count_compilations(), 3);
}

TEST_F(CompileCache, UnwritableCacheFallsBackToTemporaryDirectory) {
  const WorkerOptions options{
      .environment = {{"PLUMBLINE_CACHE", directory.path() / "k.c"}, {"TMPDIR", directory.path()}}};

  EXPECT_EQ(compute_first_output(*open_plugin(write_manifest("source = 'k.c'"), options)), 1);
}

TEST_F(CompileCache, SupportsConcurrentRuns) {
  const Manifest manifest = write_manifest("source = 'k.c'");
  std::array<std::future<double>, 4> results;

  for (auto& result : results) result = std::async(std::launch::async, [&] { return run_kernel(manifest); });

  for (auto& result : results) EXPECT_EQ(result.get(), 1);
}

TEST_F(CompileCache, CompileErrorIncludesCompilerOutput) {
  directory.write("value.h", "\n#error intentional\n");

  EXPECT_THAT([&] { run_kernel(); }, throws_error<InputError>("value.h:2:2: error: "));
}

TEST_F(CompileCache, OnlyBundledKernelsRunWithoutCompiler) {
  const WorkerOptions options{.environment = {{"PATH", "/nonexistent"}, {"CC", ""}, {"CXX", ""}}};

  EXPECT_GT(compute_first_output(*open_plugin(find_manifest("cpu-reference"), options)), 0);
  EXPECT_THAT([&] { open_plugin(write_manifest("source = 'k.c'"), options); },
              throws_error<MissingDependencyError>("the compiler 'cc' was not found"));
}

}  // namespace
}  // namespace plumbline::backends
