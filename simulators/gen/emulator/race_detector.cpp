#include "simulators/gen/emulator/race_detector.hpp"

namespace plumbline::simulators::gen {

RaceDetector::RaceDetector(const std::vector<Buffer>& buffers) {
  for (const Buffer& buffer : buffers) {
    if (!buffer.dwords.empty()) histories_[buffer.dwords.data()].resize(buffer.dwords.size());
  }
}

std::optional<std::size_t> RaceDetector::record_access(const std::uint32_t* address, AccessKind kind,
                                                       std::size_t instruction_index) {
  auto& [buffer_address, buffer_histories] = *histories_.lower_bound(address);
  auto& [first_read, first_write] = buffer_histories[address - buffer_address];
  const auto is_from_other_thread = [&](const Access& access) {
    return access.thread_id != 0 && access.thread_id != thread_id_;
  };
  if (is_from_other_thread(first_write)) return first_write.instruction_index;
  if (kind == AccessKind::write && is_from_other_thread(first_read)) return first_read.instruction_index;
  Access& first_access = kind == AccessKind::write ? first_write : first_read;
  if (first_access.thread_id == 0) first_access = {thread_id_, instruction_index};
  return std::nullopt;
}

}  // namespace plumbline::simulators::gen
