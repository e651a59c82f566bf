// The collectives that the tests reach, replaced through MPI's profiling interface: to count what
// is sent, and to give up the core while they wait. MPICH would spin, so that with more processes
// than cores each of the tests' many calls would take whole time slices.
#include "collectives.hpp"

#include <mpi.h>

#include <chrono>
#include <thread>

namespace {

#ifdef OPEN_MPI
constexpr bool mpi_yields = true; // add_mpi_test tells it to
#else
constexpr bool mpi_yields = false;
#endif

int run(auto blocking, auto start, auto... arguments) {
    if (mpi_yields) return blocking(arguments...);
    MPI_Request request{};
    int status = start(arguments..., &request), is_done = 0;
    for (int polls = 1; status == MPI_SUCCESS && is_done == 0; ++polls) {
        // After a yield, any busy program would keep the core for a whole time slice.
        if (polls % 64 == 0) std::this_thread::sleep_for(std::chrono::microseconds(1));
        status = PMPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
    }
    return status;
}

void count(int items, MPI_Datatype type, MPI_Comm among) {
    int size = 0;
    MPI_Type_size(type, &size);
    traffic.bytes_sent += std::int64_t{items} * size;
    if (among == MPI_COMM_WORLD) traffic.used_the_users_communicator = true;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
int MPI_Allreduce(const void* from, void* to, int items, MPI_Datatype type, MPI_Op op,
                  MPI_Comm among) {
    count(items, type, among);
    return run(PMPI_Allreduce, PMPI_Iallreduce, from, to, items, type, op, among);
}
int MPI_Exscan(const void* from, void* to, int items, MPI_Datatype type, MPI_Op op,
               MPI_Comm among) {
    count(items, type, among);
    return run(PMPI_Exscan, PMPI_Iexscan, from, to, items, type, op, among);
}
int MPI_Allgather(const void* from, int sent, MPI_Datatype sent_type, void* to, int items,
                  MPI_Datatype type, MPI_Comm among) {
    return run(PMPI_Allgather, PMPI_Iallgather, from, sent, sent_type, to, items, type, among);
}
int MPI_Allgatherv(const void* from, int sent, MPI_Datatype sent_type, void* to, const int* items,
                   const int* starts, MPI_Datatype type, MPI_Comm among) {
    return run(PMPI_Allgatherv, PMPI_Iallgatherv, from, sent, sent_type, to, items, starts, type,
               among);
}
int MPI_Bcast(void* data, int items, MPI_Datatype type, int root, MPI_Comm among) {
    return run(PMPI_Bcast, PMPI_Ibcast, data, items, type, root, among);
}
// NOLINTEND(readability-identifier-naming)
