find_package(Boost CONFIG REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

plumbline_add_library(PUBLIC fmt::fmt Threads::Threads PRIVATE Boost::headers TBB::tbb)
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS PLUMBLINE_VERSION="${PROJECT_VERSION}"
             PLUMBLINE_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")

add_subdirectory(source)
add_subdirectory(toml)
