#include "workflows/replay/replay.hpp"

#include "properties/suite/suite.hpp"
#include "workflows/baseline/contract_change.hpp"
#include "workflows/runner/oracle_cache.hpp"

namespace plumbline::workflows {
namespace {

std::vector<std::string> list_changes(const Replay& replay, const reports::KernelResult& result) {
  std::vector<std::string> notes;
  if (result.has_passed()) notes.push_back("this test case passes now; it was recorded for: " + replay.cause);
  if (result.source_hash != replay.source_hash)
    notes.emplace_back("the kernel has changed since the recording");
  if (!result.info.device.empty() && result.info.device != replay.device) {
    notes.push_back("the case was recorded on " + replay.device);
  }
  for (const ContractChange& change : list_contract_changes(replay.contract, result.info.contract)) {
    notes.push_back("since the recording " + change.description);
  }
  return notes;
}

}  // namespace

backends::Manifest find_recorded_manifest(const Replay& replay) {
  return backends::find_manifest(replay.manifest_path.empty() ? replay.kernel_name
                                                              : replay.manifest_path.string());
}

reports::KernelResult run_replay(const Replay& replay, const backends::Manifest& manifest,
                                 const DeviceRequest& device) {
  const properties::Suite suite({.seed = replay.seed,
                                 .thorough = replay.thorough,
                                 .snapshot = replay.snapshot,
                                 .golden_directories = replay.golden_directories,
                                 .max_pair_count = replay.max_pair_count},
                                open_oracle_cache(replay.seed));
  reports::KernelResult result = run_kernel(manifest, device, [&](Kernel& kernel) {
    return suite.replay_test_case(kernel, replay.check_name, replay.test_case);
  });
  result.notes = list_changes(replay, result);
  return result;
}

}  // namespace plumbline::workflows
