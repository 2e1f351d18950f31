plumbline_add_tests(
  USES backends/worker properties/execution
  RUNS kernel_cpu-simd-f32 kernel_cpu-simd-f64 kernel_cuda-barnes-hut kernel_cuda-tiled-f32 kernel_cuda-tiled-f64
       kernel_cuda-warp-mixed kernel_glsl-direct kernel_glsl-sm kernel_opencl-v4v2)
