#include "backends/plugin/address_sanitizer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace plumbline::backends {
namespace {

/// The undefined behavior that can change a result. Omitted are floating-point operations, which IEEE 754
/// defines, and idioms that compilers support, such as `1 << 31` or `&vector[0]` of an empty vector.
constexpr const char* sanitize_flag =
    "-fsanitize=address,alignment,bounds,builtin,integer-divide-by-zero,return,shift-exponent,"
    "signed-integer-overflow,unreachable";

constexpr std::string_view runtime_options =
    "detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:detect_odr_violation=0:"
    "detect_container_overflow=0:detect_stack_use_after_return=1";

/// Any other error, such as a failed allocation, is a limit of the sanitizer.
constexpr auto memory_error_types = std::to_array<std::string_view>(
    {"stack-buffer-overflow", "stack-buffer-underflow", "dynamic-stack-buffer-overflow",
     "heap-buffer-overflow", "global-buffer-overflow", "unknown-crash", "heap-use-after-free",
     "stack-use-after-return", "double-free", "bad-free", "memcpy-param-overlap", "negative-size-param"});

/// Addresses differ between runs, so messages omit them.
std::string remove_addresses(const std::string& text) {
  std::vector<std::string> words = split_text(text, ' ');
  std::erase_if(words, [](const std::string& word) { return word.starts_with("0x"); });
  return join_strings(words, " ");
}

std::string find_fault_location(const SanitizerReport& report) {
  const std::vector<StackTrace>& traces = report.get_stack_traces();
  return (traces.empty() ? StackTrace{} : traces.front()).find_location();
}

/// Additional lines of a message, about the variable or allocation that was accessed.
std::string describe_accessed_memory(const SanitizerReport& report) {
  std::string description;
  for (const char* marker : {"<== Memory access", " global variable "}) {
    if (const auto line = report.find_line(marker)) description += "\n" + remove_addresses(*line);
  }
  for (const StackTrace& trace : report.get_stack_traces()) {
    for (const char* event : {"allocated", "freed"}) {
      if (!trace.heading.contains(fmt::format("{} by thread", event))) continue;
      description += fmt::format("\nthe memory was {} at {}", event, trace.find_location());
    }
  }
  return description;
}

class AddressSanitizer final : public Sanitizer {
 public:
  explicit AddressSanitizer(const Manifest& manifest) : Sanitizer("AddressSanitizer and UBSan", manifest) {}

 private:
  void configure_setup(Setup& setup) override {
#ifdef __SANITIZE_THREAD__
    throw SanitizerLimitError("Plumbline itself was built with ThreadSanitizer");
#endif
    const std::filesystem::path runtime = find_runtime(setup.job, "asan");
    setup.preloaded_libraries = {runtime};
    // Clang's runtime includes UBSan. GCC's is a separate library, which may be outside the loader's path.
    if (runtime.filename().string().starts_with("libasan")) {
      setup.preloaded_libraries.push_back(find_runtime(setup.job, "ubsan"));
    }
    // Tracking the scope of every vector temporary would double the compile time of a SIMD kernel.
    setup.job.options.insert(setup.job.options.end(), {sanitize_flag, "-fno-sanitize-recover=all",
                                                       "-fno-sanitize-address-use-after-scope"});
    setup.options.environment["ASAN_OPTIONS"] =
        fmt::format("{}:{}", sanitizer_format_options, runtime_options);
    setup.options.environment["UBSAN_OPTIONS"] =
        fmt::format("{}:print_stacktrace=1", sanitizer_format_options);
  }

  void check_output(const SanitizerReport& report) override {
    using enum KernelFault::Kind;
    if (const auto summary = report.find_text_after("SUMMARY: AddressSanitizer: ")) {
      const std::string type = summary->substr(0, summary->find(' '));
      if (!std::ranges::contains(memory_error_types, type)) throw SanitizerLimitError("it reported " + type);
      throw KernelFault(out_of_bounds,
                        fmt::format("AddressSanitizer found an invalid memory access at {}: {}{}",
                                    find_fault_location(report), type, describe_accessed_memory(report)));
    }
    // The stack trace distinguishes the report from the kernel's own output.
    const auto error = report.find_text_after(": runtime error: ");
    if (!error || report.get_stack_traces().empty()) return;
    throw KernelFault(error->contains("out of bounds") ? out_of_bounds : crash,
                      fmt::format("UBSan found undefined behavior at {}: {}", find_fault_location(report),
                                  remove_addresses(*error)));
  }
};

}  // namespace

std::unique_ptr<Sanitizer> make_address_sanitizer(const Manifest& manifest) {
  return std::make_unique<AddressSanitizer>(manifest);
}

}  // namespace plumbline::backends
