plumbline_add_tests(USES support/source support/toml)
add_subdirectory(source)
