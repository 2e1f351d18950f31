// Computes the oracle's forces on MPI ranks. Rank 0 reads, broadcasts, gathers and writes, and each rank
// computes a range of targets. Targets are independent, so the table is identical to that of `plumbline
// oracle`.
#include <fmt/core.h>
#include <mpi.h>

#include <array>
#include <climits>

#include "cli/oracle/oracle_job.hpp"
#include "support/errors.hpp"
#include "support/parallel.hpp"

namespace plumbline::cli {
namespace {

constexpr int root_rank = 0;

/// The root rank broadcasts it to start a computation.
struct WorkRequest {
  std::size_t body_count = 0;    ///< 0 tells the other ranks to exit.
  std::size_t thread_limit = 0;  ///< 0 lets each rank use all its cores.
  BasicForceLaw<oracle::DoubleDouble> law;
};

/// Null-terminated; empty on success.
using ErrorMessage = std::array<char, 512>;

/// MPI counts are of type int, so messages count records instead of bytes.
template <class Record>
MPI_Datatype get_datatype() {
  static MPI_Datatype cached_type = [] {
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Type_contiguous(sizeof(Record), MPI_BYTE, &type);
    MPI_Type_commit(&type);
    return type;
  }();
  return cached_type;
}

int query_communicator(int (*query)(MPI_Comm, int*)) {
  int value = 0;
  query(MPI_COMM_WORLD, &value);
  return value;
}

WorkRequest broadcast_request(WorkRequest request) {
  MPI_Bcast(&request, 1, get_datatype<WorkRequest>(), root_rank, MPI_COMM_WORLD);
  return request;
}

/// A collective operation. The root rank returns the whole field, or throws the error of the lowest failed
/// rank.
std::vector<oracle::Force> compute_distributed_field(const WorkRequest& request, Bodies bodies,
                                                     const oracle::ProgressCallback& report_progress) {
  const int rank = query_communicator(MPI_Comm_rank);
  const int rank_count = query_communicator(MPI_Comm_size);
  bodies.resize(request.body_count);
  MPI_Bcast(bodies.data(), static_cast<int>(request.body_count), get_datatype<Body>(), root_rank,
            MPI_COMM_WORLD);
  std::vector<int> offsets, counts;
  for (int index = 0; index < rank_count; ++index) {
    offsets.push_back(static_cast<int>(request.body_count * index / rank_count));
    counts.push_back(static_cast<int>(request.body_count * (index + 1) / rank_count) - offsets.back());
  }
  std::vector<oracle::Force> local_field(counts[rank]);
  ErrorMessage local_error{};
  try {
    local_field = oracle::compute_forces_with_progress(
        bodies, request.law, oracle::make_index_range(offsets[rank], offsets[rank] + counts[rank]),
        report_progress);
  } catch (const std::exception& error) {
    fmt::format_to_n(local_error.data(), local_error.size() - 1, "{}", error.what());
  }
  std::vector<oracle::Force> field(rank == root_rank ? request.body_count : 0);
  std::vector<ErrorMessage> errors(rank == root_rank ? rank_count : 0);
  MPI_Gatherv(local_field.data(), counts[rank], get_datatype<oracle::Force>(), field.data(), counts.data(),
              offsets.data(), get_datatype<oracle::Force>(), root_rank, MPI_COMM_WORLD);
  MPI_Gather(&local_error, 1, get_datatype<ErrorMessage>(), errors.data(), 1, get_datatype<ErrorMessage>(),
             root_rank, MPI_COMM_WORLD);
  for (const ErrorMessage& message : errors) {
    if (message.front() != '\0') throw InputError(message.data());
  }
  return field;
}

class DistributedOracleCommand : public Command {
 public:
  std::vector<Argument> list_arguments() override { return job_.list_job_arguments(); }

  ExitStatus run() override {
    const std::size_t thread_limit = get_thread_limit() == default_thread_limit_ ? 0 : get_thread_limit();
    job_.write_result(InputInterpretation::nearest_double, [&](oracle::TableRequest& request) {
      request.compute_field = [&](const Bodies& bodies, const auto& law,
                                  const oracle::ProgressCallback& report_progress) {
        if (bodies.size() > INT_MAX) {
          throw InputError(fmt::format("N = {}; MPI supports at most {} bodies", bodies.size(), INT_MAX));
        }
        return compute_distributed_field(broadcast_request({bodies.size(), thread_limit, law}), bodies,
                                         report_progress);
      };
      return compute_force_table(request);
    });
    return ExitStatus::success;
  }

 private:
  OracleJob job_;
  std::size_t default_thread_limit_ = get_thread_limit();
};

ExitStatus run_root_rank(int argc, char** argv) {
  register_command(
      {"oracle",
       "Write the reference forces on a snapshot's bodies, with the targets distributed over MPI ranks",
       {"mpirun -n 64 plumbline-mpi oracle halo.hdf5 --eps 0.05 --out forces.csv"},
       std::make_unique<DistributedOracleCommand>()});
  const ExitStatus status = run_command_line(argc, argv);
  broadcast_request({});
  return status;
}

ExitStatus run_worker_rank() {
  for (WorkRequest request = broadcast_request({}); request.body_count > 0; request = broadcast_request({})) {
    if (request.thread_limit > 0) set_thread_limit(request.thread_limit);
    compute_distributed_field(request, {}, {});
  }
  return ExitStatus::success;
}

}  // namespace
}  // namespace plumbline::cli

int main(int argc, char** argv) {
  using namespace plumbline::cli;
  int thread_support = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_support);
  const ExitStatus status =
      query_communicator(MPI_Comm_rank) == root_rank ? run_root_rank(argc, argv) : run_worker_rank();
  MPI_Finalize();
  return static_cast<int>(status);
}
