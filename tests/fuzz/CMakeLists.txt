# One libFuzzer program for each parser; docs/fuzzing.md shows how to run them. Without the option they are
# only known to the linter.
option(PLUMBLINE_FUZZ "Build the fuzzers; needs Clang and -fsanitize=fuzzer-no-link" OFF)

function(plumbline_add_fuzzer name)
  if(PLUMBLINE_FUZZ)
    add_executable(fuzz_${name} ${name}.cpp)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT EXCLUDE_FROM_ALL ${name}.cpp)
  endif()
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
endfunction()

plumbline_add_fuzzer(snapshot plumbline_snapshots)
plumbline_add_fuzzer(golden plumbline_golden)
plumbline_add_fuzzer(baseline_and_replay plumbline_workflows_baseline plumbline_workflows_replay)
plumbline_add_fuzzer(manifest plumbline_backends_manifest)
plumbline_add_fuzzer(expression plumbline_backends_device)
plumbline_add_fuzzer(init plumbline_workflows_init)
plumbline_add_fuzzer(gen_assembler plumbline_simulators_gen_assembler)
plumbline_add_fuzzer(gen_decoder plumbline_simulators_gen_assembler)
