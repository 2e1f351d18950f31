#pragma once

// The cases of rules.cu: the function, the KernelFault::Kind of its faulty form, and a regular expression for
// the message.
// clang-format off
#define PLUMBLINE_RULE_CASES(CASE) \
  CASE(opt_in_per_instantiation, error_status, "1") \
  CASE(align_vector_load, out_of_bounds, "misaligned.*byte 8 .*device_rules.cuh.*alignment of 16") \
  CASE(align_atomic, out_of_bounds, "misaligned.*byte 4 .*device_rules.cuh.*alignment of 8") \
  CASE(scope_first_atomic, race, "only within its block") \
  CASE(scope_last_atomic, race, "only within its block") \
  CASE(match_full_warp_intrinsics, barrier, "__shfl_up_sync and __shfl_down_sync, at device_rules.cuh.* and ") \
  CASE(match_half_warp_intrinsics, barrier, "__syncwarp and __any_sync") \
  CASE(set_device_variable, out_of_bounds, "__device__ variable 'scale'.*host code wrote it at variable_rules.cuh") \
  CASE(fill_constant_array, out_of_bounds, "__constant__ variable 'table'.*cudaMemcpyToSymbol") \
  CASE(mirror_constant, out_of_bounds, "'device_limit'.*host code wrote it") \
  CASE(read_device_variable, out_of_bounds, "host code read .*'total' at variable_rules.cuh.*cudaMemcpyFromSymbol") \
  CASE(pass_variable_address, out_of_bounds, "'samples'.*cudaGetSymbolAddress") \
  CASE(pass_host_variable, out_of_bounds, "the host variable 'host_value'") \
  CASE(name_symbol_by_address, error_status, "13") \
  CASE(copy_to_variable_address, error_status, "1") \
  CASE(wait_for_event, race, "between streams: store_value .*stream_rules.cuh.* writes .*add_value .* reads") \
  CASE(record_event_after_work, race, "between streams") \
  CASE(order_default_stream, race, "between streams: cudaMemset ") \
  CASE(partition_buffer, race, "between streams.*byte 4 ") \
  CASE(reuse_staging_buffer, race, "the host: cudaMemcpyAsync .* reads .*host code wrote it at stream_rules.cuh") \
  CASE(read_managed_memory, race, "the host: store_value .*host code read it") \
  CASE(copy_pinned_result, race, "the host: cudaMemcpyAsync .* writes") \
  CASE(poll_mapped_flag, race, "the host: publish_value") \
  CASE(free_in_stream_order, race, "cudaFreeAsync") \
  CASE(measure_elapsed_time, error_status, "600") \
  CASE(order_graph_branches, race, "between streams") \
  CASE(join_captured_stream, error_status, "904") \
  CASE(allocate_during_capture, error_status, "901") \
  CASE(use_default_stream_during_capture, error_status, "906") \
  CASE(wait_for_captured_event, error_status, "907")
// clang-format on
