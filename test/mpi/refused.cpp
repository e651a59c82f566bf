// Sharded code that must not compile, in the form of build/refused.cpp.
#include <tenfold/mpi.hpp>

namespace ten = tenfold;

void cases(const ten::mpi::tensor<float, ten::dyn, 2>& x) {
    [[maybe_unused]] const auto world = ten::mpi::over(MPI_COMM_WORLD);
#if REFUSED == 1 // needs its policy
    eval(sum(x));
#elif REFUSED == 2 // does not work across processes
    static_cast<void>(nonzero(world, x));
#elif REFUSED == 3 // cannot be read across processes
    eval(world, x(x > 0));
#elif REFUSED == 4 // does not work across processes
    assign(world, x(ten::arange(1)), 1);
#elif REFUSED == 5 // median does not work across processes
    static_cast<void>(median(world, x, 0));
#else
    assign(world, x(x > 0), 1);
    eval(world, sum(x));
    nonzero(x.local());
#endif
}
