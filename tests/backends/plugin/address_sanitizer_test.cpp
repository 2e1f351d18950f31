#include "support/subprocess.hpp"
#include "tests/backends/plugin/inspection_fixture.hpp"

// A worker that is itself built with ThreadSanitizer cannot load AddressSanitizer.
#ifndef __SANITIZE_THREAD__
namespace plumbline::backends {
namespace {

using enum KernelFault::Kind;
using AddressSanitizer = InspectionFixture;

constexpr const char* tool_name = "AddressSanitizer";
constexpr const char* c_headers = "#include <stdlib.h>\n#include <string.h>";

constexpr const char* local_array_overrun = R"(double tile[32], *const masses = tile;
    for (long i = 0; i < n; ++i) masses[i] = p->mass[i];
    for (long i = 0; i < n; ++i) a[i] = masses[n - 1 - i];)";

struct UndefinedBehaviorCase {
  const char* name;
  const char* code;
  KernelFault::Kind expected_kind;
  const char* expected_text;
};

class UndefinedBehavior : public InspectionFixture,
                          public testing::WithParamInterface<UndefinedBehaviorCase> {};

TEST_P(UndefinedBehavior, FailsWithSourceLine) {
  const auto kernel = open_source("k.c", GetParam().code, c_headers);

  EXPECT_THAT(inspect_kernel(*kernel, 32), lists_tool(tool_name));
  EXPECT_THAT([&] { inspect_kernel(*kernel, 33); },
              throws_fault(GetParam().expected_kind, GetParam().expected_text));
}

constexpr std::array undefined_behavior_cases = std::to_array<UndefinedBehaviorCase>({
    {"LocalArray", local_array_overrun, out_of_bounds, "k.c:2: stack-buffer-overflow"},
    {"ArrayMember", "static struct { double x[32], y[32]; } tile;\na[0] = tile.x[n - 1]++;", out_of_bounds,
     "k.c:2: index 32 out of bounds"},
    {"HeapArray", "double* volatile tile = malloc(256);\nmemcpy(tile, p->mass, 8 * n);\nfree(tile);",
     out_of_bounds, "k.c:2: heap-buffer-overflow\nthe memory was allocated at k.c:1"},
    {"UseAfterFree", "double* volatile tile = calloc(1, 8);\nfree(tile);\nif (n > 32) a[0] = *tile;",
     out_of_bounds, "k.c:3: heap-use-after-free"},
    {"SignedOverflow", "a[0] = ((int)n - 1) * (1 << 26);", crash, "k.c:1: signed integer overflow"},
    {"ShiftExponent", "a[0] = 1u << (n - 1);", crash, "k.c:1: shift exponent 32"},
});

INSTANTIATE_TEST_SUITE_P(, UndefinedBehavior, testing::ValuesIn(undefined_behavior_cases),
                         [](const auto& instance) { return instance.param.name; });

TEST_F(AddressSanitizer, NamesKernelLineInsteadOfLibraryHeader) {
  const auto kernel = open_source(
      "k.cpp", "std::array<double, 32> tile{};\nstd::copy_n(p->mass, n, tile.begin());\na[0] = tile[n / 2];",
      "#include <algorithm>\n#include <array>");

  EXPECT_THAT([&] { inspect_kernel(*kernel, 33); }, throws_fault(out_of_bounds, "at k.cpp:2"));
}

TEST_F(AddressSanitizer, RequestedBodyCountExceedsUsualCapacities) {
  const auto kernel = open_source("k.c", "static double tile[2048];\na[0] = tile[n - 1]++;");

  EXPECT_THAT([&] { inspect_kernel(*kernel); }, throws_fault(out_of_bounds, "at k.c:2"));
}

TEST_F(AddressSanitizer, UsesRuntimeOfSelectedCompiler) {
  const auto kernel = open_source("k.cpp", local_array_overrun, "", "", {.environment = {{"CXX", "g++-12"}}});

  EXPECT_THAT([&] { inspect_kernel(*kernel, 33); }, throws_fault(out_of_bounds, "at k.cpp:2"));
}

TEST_F(AddressSanitizer, AcceptsHarmlessIdioms) {
  const auto kernel = open_source("k.c", R"(
      volatile double zero = 0;
      void* volatile leaked_memory = malloc(100);
      double* volatile aligned_array = aligned_alloc(64, 8 * n);
      aligned_array[n - 1] = 1 / zero;
      a[0] = (int)(zero / zero), a[1] = 1 << (int)(n - 2);
      memcpy(a, f->potential, (size_t)zero);
      free(aligned_array);)",
                                  c_headers);

  EXPECT_THAT(inspect_kernel(*kernel, 33), lists_tool(tool_name));
}

struct OmissionCase {
  const char* name;
  const char* instrumented_code;
  const char* expected_reason;
};

class InstrumentationFailure : public InspectionFixture, public testing::WithParamInterface<OmissionCase> {};

TEST_P(InstrumentationFailure, OmitsSanitizer) {
  const std::string code = GetParam().instrumented_code;
  const auto kernel = open_source("k.c", "#ifdef __SANITIZE_ADDRESS__\n" + code + "\n#endif", c_headers);

  EXPECT_THAT(inspect_kernel(*kernel, 2), omits_tool(tool_name, GetParam().expected_reason));
}

constexpr std::array omission_cases = std::to_array<OmissionCase>({
    {"CompileError", "#error intentional", "does not compile"},
    {"LoadError", "void undefined_function(void); undefined_function();", "does not start"},
    {"Crash", "abort();", "SIGABRT"},
    {"FailedAllocation", "void* volatile memory = malloc(1UL << 50);", "allocation-size-too-big"},
});

INSTANTIATE_TEST_SUITE_P(, InstrumentationFailure, testing::ValuesIn(omission_cases),
                         [](const auto& instance) { return instance.param.name; });

TEST_F(AddressSanitizer, IsOmittedIfCompilerLacksRuntime) {
  const auto compiler = directory.write("cc", R"(#!/bin/sh
      case "$1" in -print-file-name=*) echo "${1#*=}"; exit; esac
      exec cc "$@")");
  std::filesystem::permissions(compiler, std::filesystem::perms::owner_all);
  const auto kernel = open_source("k.c", "", "", "", {.environment = {{"CC", compiler}}});

  EXPECT_THAT(inspect_kernel(*kernel, 2), omits_tool(tool_name, "libasan.so is not installed"));
}

TEST_F(AddressSanitizer, IsOmittedForUserBuiltLibrary) {
  directory.write("k.c", make_source(""));
  run_process({.arguments = {"cc", "-shared", "-fPIC", "-I", test::get_source_path("include"), "k.c", "-o",
                             "libk.so"},
               .working_directory = directory.path()});
  const auto kernel = open_plugin(write_manifest("library = 'libk.so'"));

  EXPECT_THAT(inspect_kernel(*kernel, 2), omits_tool(tool_name, "library instead of sources"));
}

}  // namespace
}  // namespace plumbline::backends
#endif
