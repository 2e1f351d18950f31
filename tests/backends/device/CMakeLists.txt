add_subdirectory(fixture)
plumbline_add_tests(USES backends/device tests/backends/device/fixture)
