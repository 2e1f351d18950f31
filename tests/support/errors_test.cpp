#include "support/errors.hpp"

#include <gmock/gmock.h>

namespace plumbline {
namespace {

template <class Error>
class ErrorRecordTest : public testing::Test {};

using ErrorTypes =
    testing::Types<InputError, SystemError, SimulatorError, MissingDeviceError, MissingDependencyError,
                   UnsupportedFeatureError, DeviceLimitError, ApiLimitError, SanitizerLimitError>;
TYPED_TEST_SUITE(ErrorRecordTest, ErrorTypes);

TYPED_TEST(ErrorRecordTest, PreservesTypeAndMessage) {
  const ErrorRecord record = make_error_record(TypeParam("message"));

  EXPECT_THAT([&] { throw_recorded_error(record); },
              testing::ThrowsMessage<TypeParam>(testing::StrEq("message")));
}

TEST(ErrorRecord, PreservesFaultKind) {
  const ErrorRecord record = make_error_record(KernelFault(KernelFault::Kind::race, "message"));

  EXPECT_THAT([&] { throw_recorded_error(record); },
              testing::Throws<KernelFault>(testing::Field(&KernelFault::kind, KernelFault::Kind::race)));
}

TEST(ErrorRecord, OtherExceptionBecomesSystemError) {
  EXPECT_THROW(throw_recorded_error(make_error_record(std::logic_error("message"))), SystemError);
  EXPECT_THROW(throw_recorded_error({.type_index = UINT32_MAX}), SystemError);
}

}  // namespace
}  // namespace plumbline
