# Installed as share/plumbline/tests/CTestTestfile.cmake: one test for each bundled kernel.
get_filename_component(this_file "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
get_filename_component(root "${this_file}/../../../.." ABSOLUTE)
include("${root}/share/plumbline/tests/kernel_tests.cmake")
add_kernel_tests("${root}/bin/plumbline" kernel "${root}/share/plumbline/impls")
declare_gpus()
