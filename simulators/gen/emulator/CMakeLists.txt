plumbline_add_library(USES simulators/gen/isa)

# -Wpsabi warns that the ABI of 32-byte vectors depends on AVX. No such vector is passed between functions that
# are compiled for different instruction sets.
set_property(SOURCE hardware_thread.cpp PROPERTY COMPILE_OPTIONS -Wno-psabi $<$<NOT:$<CONFIG:Debug>>:-O3>)
set_property(SOURCE hardware_thread.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)
