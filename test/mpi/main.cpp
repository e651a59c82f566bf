#define BOOST_TEST_MODULE tenfold_mpi
#define BOOST_TEST_NO_MAIN
#define BOOST_TEST_ALTERNATIVE_INIT_API
#include <boost/test/included/unit_test.hpp>

#include <mpi.h>

int main(int argc, char** argv) {
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    const int status = boost::unit_test::unit_test_main(init_unit_test, argc, argv);
    MPI_Finalize();
    return status;
}
