# Read by CTest, not by CMake, so that a build tree and an installed tree have the same tests. GPU runners may have
# an older CTest, so this file does not use discover_tests.

# Adds the test <prefix>.<relative path> for each directory with a kernel.toml below `directory`. Its labels are the
# prefix, the back end, and gpu if a GPU can run it.
function(add_kernel_tests program prefix directory)
  execute_process(COMMAND "${program}" list --manifests "${directory}" OUTPUT_VARIABLE listing RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    # The command is repeated as a test, which then fails and shows the error.
    add_test("${prefix}.discovery" "${program}" list --manifests "${directory}")
    set_tests_properties("${prefix}.discovery" PROPERTIES LABELS "${prefix};gpu")
  endif()
  string(REGEX MATCHALL "[^\n]+" lines "${listing}")
  foreach(line IN LISTS lines)
    string(REGEX MATCH "^([a-z]+) ([a-z]+) (.+)$" unused "${line}")
    set(test "${prefix}.${CMAKE_MATCH_3}")
    add_test("${test}" "${program}" check "${directory}/${CMAKE_MATCH_3}/kernel.toml" --require-verdict)
    set_tests_properties("${test}" PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 LABELS "${prefix};${CMAKE_MATCH_1}")
    if(CMAKE_MATCH_2 STREQUAL "gpu")
      set_tests_properties("${test}" PROPERTIES LABELS gpu RESOURCE_GROUPS gpus:1)
    else()
      set_tests_properties("${test}" PROPERTIES ENVIRONMENT PLUMBLINE_REQUIRE=)
    endif()
  endforeach()
endfunction()

# Tells CTest how many NVIDIA GPUs there are, so that each runs one test at a time. A file passed with
# --resource-spec-file takes precedence.
function(declare_gpus)
  execute_process(COMMAND nvidia-smi --list-gpus OUTPUT_VARIABLE listing ERROR_QUIET TIMEOUT 60)
  string(REGEX MATCHALL "GPU [0-9]+:" gpus "${listing}")
  if(DEFINED ENV{CUDA_VISIBLE_DEVICES})
    string(REPLACE "," ";" gpus "$ENV{CUDA_VISIBLE_DEVICES}")
  endif()
  set(entries "")
  foreach(gpu IN LISTS gpus)
    list(LENGTH entries id)
    list(APPEND entries "{\"id\": \"${id}\"}")
  endforeach()
  if(entries)
    list(JOIN entries ", " entries)
    # CTest has no variable for its working directory.
    get_filename_component(top_file CTestTestfile.cmake REALPATH)
    get_filename_component(test_directory "${top_file}" DIRECTORY)
    set(file "${test_directory}/Testing/gpus.json")
    file(WRITE "${file}" "{\"version\": {\"major\": 1, \"minor\": 0}, \"local\": [{\"gpus\": [${entries}]}]}\n")
    set(CTEST_RESOURCE_SPEC_FILE "${file}" PARENT_SCOPE)
  endif()
endfunction()
