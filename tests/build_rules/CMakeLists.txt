plumbline_add_tests()
target_compile_definitions(build_rules_test PRIVATE PLUMBLINE_CXX="${CMAKE_CXX_COMPILER}"
                                                    PLUMBLINE_CMAKE="${CMAKE_COMMAND}")
