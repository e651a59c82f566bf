// Sharded code that must not compile, in the form of build/refused.cpp.
#include <tenfold/mpi.hpp>

namespace ten = tenfold;

void cases(const ten::mpi::tensor<float, ten::dyn, 2>& x) {
    [[maybe_unused]] const auto world = ten::mpi::over(MPI_COMM_WORLD);
#if REFUSED == 1 // needs its policy
    eval(sum(x));
#elif REFUSED == 2 // does not work across processes
    nonzero(world, x);
#else
    eval(world, sum(x));
    nonzero(x.local());
#endif
}
