plumbline_add_library(USES backends/device simulators/gen/assembler simulators/gen/emulator)
plumbline_add_worker(gen)
