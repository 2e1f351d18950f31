#include "workflows/check/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "reports/text_report.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "workflows/replay/replay_file.hpp"
#include "workflows/runner/oracle_cache.hpp"

namespace plumbline::workflows {
namespace {

using backends::Manifest;
using reports::KernelResult;

bool is_bundled(const Manifest& manifest) {
  return std::ranges::contains(backends::list_bundled_manifests(), manifest.path, &Manifest::path);
}

Replay make_replay(const KernelResult& result, const properties::CheckResult& failed_check,
                   const Manifest& manifest, const properties::SuiteConfig& config) {
  Replay replay{.kernel_name = manifest.name,
                .manifest_path = is_bundled(manifest) ? "" : manifest.path,
                .source_hash = result.source_hash,
                .device = result.info.device,
                .contract = manifest.contract,
                .seed = config.seed,
                .thorough = config.thorough,
                .golden_directories = config.golden_directories,
                .check_name = failed_check.check,
                .cause = reports::format_cause(result),
                .test_case = failed_check.failure->failing_case};
  if (!config.snapshot) return replay;
  replay.max_pair_count = properties::choose_max_pair_count(config);
  // A smaller failing problem cannot be the snapshot, which may be too large for a replay file.
  if (replay.test_case.kind == properties::CaseKind::rerun &&
      replay.test_case.problem.bodies.size() >= config.snapshot->bodies.size()) {
    replay.snapshot = config.snapshot;
  }
  return replay;
}

void save_replay(KernelResult& result, const Manifest& manifest, const CheckRequest& request) {
  const properties::CheckResult* failed_check = result.find_primary_failure();
  if (failed_check == nullptr || !failed_check->failure) return;
  try {
    const Replay replay = make_replay(result, *failed_check, manifest, request.suite);
    const std::filesystem::path path = choose_replay_path(replay, request.replay_directory);
    write_replay(replay, path);
    result.replay_command = "plumbline replay " + quote_shell_argument(path.string());
    if (const std::string& device = request.device.worker.device; !device.empty()) {
      result.replay_command += " --device " + quote_shell_argument(device);
    }
  } catch (const std::runtime_error& error) {
    result.notes.push_back(fmt::format("no replay file: {}", error.what()));
  }
}

}  // namespace

std::vector<KernelResult> check_kernels(const std::vector<Manifest>& manifests, const CheckRequest& request,
                                        const ResultCallback& on_result) {
  const properties::Suite suite(request.suite, open_oracle_cache(request.suite.seed));
  std::vector<std::optional<KernelResult>> pending_results(manifests.size());
  std::vector<KernelResult> results;
  std::atomic<std::size_t> next_index = 0;
  std::mutex mutex;
  parallel_for(manifests.size(), [&](std::size_t /*task_index*/) {
    // Tasks run in any order. The counter starts the kernels in order, so that results appear early.
    const std::size_t index = next_index++;
    KernelResult result =
        run_kernel(manifests[index], request.device, [&](Kernel& kernel) { return suite.run_suite(kernel); });
    result.thorough = request.suite.thorough;
    save_replay(result, manifests[index], request);

    const std::scoped_lock lock(mutex);
    pending_results[index] = std::move(result);
    while (results.size() < manifests.size() && pending_results[results.size()]) {
      KernelResult& next_result = results.emplace_back(std::move(*pending_results[results.size()]));
      if (request.baseline) request.baseline->apply_to_result(next_result);
      on_result(next_result);
    }
  });
  return results;
}

}  // namespace plumbline::workflows
