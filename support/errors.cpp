#include "support/errors.hpp"

#include <algorithm>
#include <array>

namespace plumbline {
namespace {

struct ErrorType {
  bool (*matches)(const std::exception&);
  std::exception_ptr (*construct)(const ErrorRecord&);
};

template <class Error>
constexpr ErrorType error_type{
    [](const std::exception& error) { return dynamic_cast<const Error*>(&error) != nullptr; },
    [](const ErrorRecord& record) {
      if constexpr (std::is_same_v<Error, KernelFault>) {
        return std::make_exception_ptr(Error(record.fault_kind, record.message));
      } else {
        return std::make_exception_ptr(Error(record.message));
      }
    }};

/// The last row is the fallback for every other exception.
constexpr std::array error_types{error_type<KernelFault>,
                                 error_type<InputError>,
                                 error_type<MissingDeviceError>,
                                 error_type<MissingDependencyError>,
                                 error_type<UnsupportedFeatureError>,
                                 error_type<DeviceLimitError>,
                                 error_type<ApiLimitError>,
                                 error_type<SanitizerLimitError>,
                                 error_type<SimulatorError>,
                                 error_type<SystemError>};

}  // namespace

ErrorRecord make_error_record(const std::exception& error) {
  ErrorRecord record{.message = error.what()};
  while (record.type_index + 1 < error_types.size() && !error_types[record.type_index].matches(error)) {
    ++record.type_index;
  }
  if (const auto* fault = dynamic_cast<const KernelFault*>(&error)) record.fault_kind = fault->kind;
  return record;
}

void throw_recorded_error(const ErrorRecord& record) {
  std::rethrow_exception(
      error_types[std::min<std::size_t>(record.type_index, error_types.size() - 1)].construct(record));
}

}  // namespace plumbline
