add_subdirectory(isa)
add_subdirectory(assembler)
add_subdirectory(emulator)
