add_library(mock_cuda_driver MODULE mock_driver.cpp)
set_target_properties(mock_cuda_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                                                  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
