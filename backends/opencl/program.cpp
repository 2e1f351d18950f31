#include "backends/opencl/program.hpp"

#include <fmt/core.h>

#include "backends/device/uninitialized_variables.hpp"
#include "backends/device/vector_type.hpp"
#include "backends/opencl/platforms.hpp"

namespace plumbline::backends::opencl {
namespace {

using device::KernelParameter;

/// The file name of the joined source in compiler diagnostics.
constexpr std::string_view joined_source_name = "plumbline_source";

KernelParameter query_parameter(cl_kernel kernel, cl_uint index, const device::TypeResolver& types) {
  const auto address_space = query_info<cl_kernel_arg_address_qualifier>(clGetKernelArgInfo, kernel, index,
                                                                         CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  const auto qualifiers = query_info<cl_kernel_arg_type_qualifier>(clGetKernelArgInfo, kernel, index,
                                                                   CL_KERNEL_ARG_TYPE_QUALIFIER);
  const auto type_name = query_info<std::string>(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  KernelParameter parameter{
      .kind = address_space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? KernelParameter::Kind::value
                                                             : KernelParameter::Kind::buffer,
      .name = query_info<std::string>(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME),
      .type_name = type_name,
      .is_read_only =
          address_space == CL_KERNEL_ARG_ADDRESS_CONSTANT || (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0};
  if (address_space == CL_KERNEL_ARG_ADDRESS_LOCAL) parameter.kind = KernelParameter::Kind::local;
  if (type_name.ends_with("_t") && (type_name.starts_with("image") || type_name.starts_with("sampler"))) {
    throw UnsupportedFeatureError(
        fmt::format("the parameter '{}' has type {}; manifests do not support images or samplers",
                    parameter.name, type_name));
  }
  if (const auto type = types.resolve_type(type_name.substr(0, type_name.find_first_of(" *")))) {
    parameter.scalar = type->scalar;
    parameter.size = type->get_array_stride(get_language(BackendKind::opencl));
  }
  return parameter;
}

device::Signature query_signature(cl_kernel kernel, cl_device_id device_id,
                                  const device::TypeResolver& types) {
  const auto parameter_count = query_info<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  std::vector<KernelParameter> parameters;
  parameters.reserve(parameter_count);
  for (cl_uint index = 0; index < parameter_count; ++index)
    parameters.push_back(query_parameter(kernel, index, types));
  const auto group_size = query_info<device::Extent>(clGetKernelWorkGroupInfo, kernel, device_id,
                                                     CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  return {.arguments = std::move(parameters),
          .fixed_group_size = group_size[0] == 0 ? std::nullopt : std::optional(group_size),
          .shared_bytes =
              query_info<cl_ulong>(clGetKernelWorkGroupInfo, kernel, device_id, CL_KERNEL_LOCAL_MEM_SIZE)};
}

/// OpenCL returns the same status for every build failure, so only the driver's log identifies the cause.
[[noreturn]] void throw_build_error(const std::string& log, cl_device_id device_id,
                                    const device::JoinedSource& source) {
  if (!log.contains("error") && !log.contains("Error") && !log.contains("ERROR")) {
    throw SystemError(
        "the OpenCL driver failed without reporting an error in the source; check for free space in its "
        "cache "
        "directory\n" +
        log);
  }
  if ((log.contains("cl_khr_fp64") || log.contains("'double")) &&
      query_info<cl_device_fp_config>(clGetDeviceInfo, device_id, CL_DEVICE_DOUBLE_FP_CONFIG) == 0) {
    throw UnsupportedFeatureError(
        "the kernel uses double, but this OpenCL device does not support cl_khr_fp64");
  }
  const Regex line_reference(fmt::format("{}:([0-9]+)", joined_source_name));
  throw InputError(fmt::format("{} does not compile:\n{}", source.get_main_file(),
                               source.map_line_references(log, line_reference)));
}

}  // namespace

OpenClProgram::OpenClProgram(CommandQueue& queue, const device::Build& build)
    : queue_(queue),
      source_(build, fmt::format("#line 2 \"{}\"", joined_source_name)),
      max_local_bytes_(
          query_info<cl_ulong>(clGetDeviceInfo, queue.get_device_id(), CL_DEVICE_LOCAL_MEM_SIZE)) {
  const TokenSequence tokens(source_.get_text());
  SourceEditor editor(source_.get_text());
  if (query_device_info(queue.get_device_id()).device_class != DeviceClass::gpu) {
    device::poison_uninitialized_variables(tokens, "NAN", editor);
  }
  compile_source(editor.apply_edits(), build);
  const device::TypeResolver types(tokens);
  for (const std::string& entry : build.entries) {
    kernels_.push_back(create_kernel(entry));
    signatures_.push_back(query_signature(kernels_.back().get(), queue.get_device_id(), types));
  }
}

void OpenClProgram::compile_source(const std::string& source_text, const device::Build& build) {
  const char* source_pointer = source_text.c_str();
  program_ = create_object<ProgramHandle>("creating a program", clCreateProgramWithSource,
                                          queue_.get_context(), 1, &source_pointer, nullptr);
  std::string options = "-cl-kernel-arg-info";
  for (const std::string& option : build.options) options += " " + option;
  cl_device_id device_id = queue_.get_device_id();
  const cl_int status = clBuildProgram(program_.get(), 1, &device_id, options.c_str(), nullptr, nullptr);
  if (status == CL_INVALID_BUILD_OPTIONS) {
    throw InputError(fmt::format("the OpenCL compiler rejects the flags '{}'", options));
  }
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    const auto log =
        query_info<std::string>(clGetProgramBuildInfo, program_.get(), device_id, CL_PROGRAM_BUILD_LOG);
    throw_build_error(log, device_id, source_);
  }
  check_status(status, "building a program");
}

KernelHandle OpenClProgram::create_kernel(const std::string& entry) const {
  cl_int status = CL_SUCCESS;
  KernelHandle kernel(clCreateKernel(program_.get(), entry.c_str(), &status));
  if (status == CL_INVALID_KERNEL_NAME) {
    const auto kernel_names =
        query_info<std::string>(clGetProgramInfo, program_.get(), CL_PROGRAM_KERNEL_NAMES);
    throw InputError(fmt::format("{} has no kernel '{}'; its kernels are: {}", source_.get_main_file(), entry,
                                 kernel_names.empty() ? "none" : kernel_names));
  }
  check_status(status, "creating a kernel");
  return kernel;
}

cl_int OpenClProgram::set_argument(cl_kernel kernel, cl_uint index, const device::Argument& argument) const {
  if (argument.kind == KernelParameter::Kind::value) {
    return clSetKernelArg(kernel, index, argument.value.size(), argument.value.data());
  }
  if (argument.kind == KernelParameter::Kind::local)
    return clSetKernelArg(kernel, index, argument.local_bytes, nullptr);
  cl_mem buffer =
      argument.kind == KernelParameter::Kind::buffer ? queue_.get_buffer(argument.region) : nullptr;
  return clSetKernelArg(kernel, index, sizeof(cl_mem), static_cast<const void*>(&buffer));
}

void OpenClProgram::launch_kernel(const device::Launch& launch) {
  cl_kernel kernel = kernels_[launch.entry_index].get();
  const device::Signature& entry_signature = signatures_[launch.entry_index];
  std::size_t local_bytes = entry_signature.shared_bytes;
  for (cl_uint index = 0; index < launch.arguments.size(); ++index) {
    const device::Argument& argument = launch.arguments[index];
    const cl_int status = set_argument(kernel, index, argument);
    if (status == CL_INVALID_ARG_SIZE) {
      const KernelParameter& parameter = (*entry_signature.arguments)[index];
      throw InputError(fmt::format("the parameter '{} {}' does not accept a value of {} bytes",
                                   parameter.type_name, parameter.name, argument.value.size()));
    }
    check_status(status, "setting an argument");
    local_bytes += argument.local_bytes;
  }
  if (local_bytes > max_local_bytes_) {
    throw DeviceLimitError(fmt::format("the kernel needs {} bytes of local memory; the device has {}",
                                       local_bytes, max_local_bytes_));
  }
  queue_.enqueue_kernel(kernel, launch);
}

}  // namespace plumbline::backends::opencl
