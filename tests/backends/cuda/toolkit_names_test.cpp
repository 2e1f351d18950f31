#include "backends/cuda/toolkit_names.hpp"

#include <gtest/gtest.h>

#include <string>

namespace plumbline::test {
namespace {

using backends::cuda::reports_only_missing_toolkit_names;

struct Diagnostic {
  std::string format;  ///< GCC's message, with % in place of the name.
  std::string real_name;
  std::string misspelled_name;

  std::string format_error(const std::string& name) const {
    return "a.cu:1:2: error: " + std::string(format).replace(format.find('%'), 1, name) + "\n";
  }
};

TEST(CudaToolkitNames, RealNameIsMissingFeatureAndTypoIsNot) {
  for (const Diagnostic& diagnostic : std::initializer_list<Diagnostic>{
           {"'%' was not declared in this scope; did you mean '__fsqrt_rn'?", "__fsqrt_ru", "__fsqrt_rx"},
           {"'%' was not declared in this scope", "cudaMallocPitch", "cudaMaloc"},
           {"'::%' has not been declared", "tex1Dfetch", "texel"},
           {"'%' does not name a type", "cudaTextureObject_t", "cudaSteam_t"},
           {"there are no arguments to '%' that depend on a template parameter", "clock64", "atomicAd"},
           {"'%' is not a member of 'cub'", "DeviceReduce", "DeviceReduse"},
           {"'cub::%' has not been declared", "DeviceSelect", "DeviceSelec"},
           {"'%' in namespace 'cooperative_groups' does not name a type", "coalesced_group", "thread_blok"},
           {"'const struct cudaDeviceProp' has no member named '%'", "pciBusID", "multiprocessorCount"},
           {"'struct %' has no member named 'pciBusID'", "cudaDeviceProp", "Body"},
           {"%: No such file or directory", "thrust/sort.h", "thrust/srot.h"},
           {"%: No such file or directory", "cuda_fp16.h", "cuda_runtim.h"},
           {"cannot find -l%: No such file or directory", "cublas", "cublass"}}) {
    EXPECT_TRUE(reports_only_missing_toolkit_names(diagnostic.format_error(diagnostic.real_name)))
        << diagnostic.real_name;
    EXPECT_FALSE(reports_only_missing_toolkit_names(diagnostic.format_error(diagnostic.misspelled_name)))
        << diagnostic.misspelled_name;
  }
}

TEST(CudaToolkitNames, LaterErrorIsTypoUnlessItFollowsFromFailedDeclaration) {
  const std::string first_error =
      "a.cu:1:2: error: 'cudaArray_t' does not name a type\n 1 | cudaArray_t cudaTable;\n";

  EXPECT_TRUE(
      reports_only_missing_toolkit_names(first_error + "a.cu:2:2: error: 'cudaTable' was not declared"));
  EXPECT_FALSE(
      reports_only_missing_toolkit_names(first_error + "a.cu:2:2: error: '__syncthread' was not declared"));
}

}  // namespace
}  // namespace plumbline::test
