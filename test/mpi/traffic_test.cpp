// Counts what is sent, through MPI's profiling interface.
#include "world.hpp"

namespace {

index_t bytes_sent = 0;
bool used_the_users_communicator = false;

void count(int items, MPI_Datatype type, MPI_Comm among) {
    int size = 0;
    MPI_Type_size(type, &size);
    bytes_sent += index_t{items} * size;
    used_the_users_communicator = used_the_users_communicator || among == MPI_COMM_WORLD;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
int MPI_Allreduce(const void* from, void* to, int items, MPI_Datatype type, MPI_Op op,
                  MPI_Comm among) {
    count(items, type, among);
    return PMPI_Allreduce(from, to, items, type, op, among);
}
int MPI_Exscan(const void* from, void* to, int items, MPI_Datatype type, MPI_Op op,
               MPI_Comm among) {
    count(items, type, among);
    return PMPI_Exscan(from, to, items, type, op, among);
}
// NOLINTEND(readability-identifier-naming)

BOOST_AUTO_TEST_CASE(what_is_sent_follows_the_result_and_not_the_rows) {
    const auto sent_for = [](index_t rows, index_t columns) {
        const auto x = spread(noise(rows, columns));
        bytes_sent = 0;
        eval(world(), cumsum(x, 0), sum(x, 0), sum(x, 1));
        return bytes_sent;
    };
    BOOST_TEST(sent_for(3, 5) == sent_for(3000, 5));
    BOOST_TEST(sent_for(3, 6) - sent_for(3, 5) == 16 + 8);
    BOOST_TEST(!used_the_users_communicator);
}
