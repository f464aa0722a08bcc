#include "cli/mpi/mpi_communicator.hpp"

#include <mpi.h>

#include <vector>

#include "base/machine.hpp"

// MPI ends the job on an error of its own, so its return codes need no check.
namespace tway::cli {
namespace {

/// MPI counts bytes in an int, so a long message goes in pieces.
constexpr std::size_t kLongestPiece = 1 << 30;
constexpr int kLastPiece = 0;
constexpr int kEarlierPiece = 1;

}  // namespace

MpiCommunicator::MpiCommunicator() {
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
}

void MpiCommunicator::send(int rank, std::string_view bytes) {
  do {
    const std::string_view piece = bytes.substr(0, kLongestPiece);
    bytes.remove_prefix(piece.size());
    MPI_Send(piece.data(), static_cast<int>(piece.size()), MPI_BYTE, rank,
             bytes.empty() ? kLastPiece : kEarlierPiece, MPI_COMM_WORLD);
  } while (!bytes.empty());
}

std::optional<std::string> MpiCommunicator::poll() {
  int waiting = 0;
  MPI_Status status{};
  MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &waiting, &status);
  if (waiting == 0) return std::nullopt;
  for (std::string bytes;; MPI_Probe(status.MPI_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status)) {
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    bytes.resize(bytes.size() + size);
    MPI_Recv(bytes.data() + bytes.size() - size, size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG,
             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (status.MPI_TAG == kLastPiece) return bytes;
  }
}

Seat find_seat() {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int own = 0;
  int neighbours = 0;
  MPI_Comm_rank(machine, &own);
  MPI_Comm_size(machine, &neighbours);
  std::vector<std::vector<int>> processors(neighbours);
  processors[own] = allowed_processors();
  for (int rank = 0; rank < neighbours; ++rank) {
    int count = static_cast<int>(processors[rank].size());
    MPI_Bcast(&count, 1, MPI_INT, rank, machine);
    processors[rank].resize(count);
    MPI_Bcast(processors[rank].data(), count, MPI_INT, rank, machine);
  }
  MPI_Comm_free(&machine);
  return {static_cast<std::size_t>(own), divide_machine(processors, own)};
}

}  // namespace tway::cli
