// Times reductions over the sharded axis beside a local reduction and a direct MPI_Allreduce.
#include <tenfold/mpi.hpp>

#include <algorithm>
#include <cstdio>
#include <vector>

namespace ten = tenfold;
using ten::index_t;

namespace {

/// Seconds for each call, on the slowest process.
template <std::invocable F> double time_of(index_t repeats, F run) {
    MPI_Barrier(MPI_COMM_WORLD);
    double seconds = -MPI_Wtime();
    for (index_t k = 0; k < repeats; ++k) run();
    seconds += MPI_Wtime();
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds / static_cast<double>(repeats);
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// The two take turns, and the ratio is the median of those of the turns.
template <class Formula>
void compare(const char* name, index_t rows, index_t columns, MPI_Op op, Formula formula) {
    const auto world = ten::mpi::over(MPI_COMM_WORLD);
    const ten::tensor own =
        reshape(abs(sin(ten::arange<float>(rows * columns) + world.rank())), rows, columns);
    const auto x = ten::mpi::shard(world, own);
    const auto direct = [&] {
        auto result = eval(formula(own));
        MPI_Allreduce(MPI_IN_PLACE, result.data(), static_cast<int>(result.size()), MPI_FLOAT, op,
                      MPI_COMM_WORLD);
        return result;
    };
    if (!allclose(world, formula(x), direct())) {
        std::fprintf(stderr, "%s is wrong\n", name);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }

    const index_t repeats = std::max<index_t>((1 << 23) / own.size(), 1);
    std::vector<double> ours, theirs, ratios;
    for (int turn = 0; turn < 101; ++turn) {
        ours.push_back(time_of(repeats, [&] { eval(world, formula(x)); }));
        theirs.push_back(time_of(repeats, direct));
        ratios.push_back(ours.back() / theirs.back());
    }
    if (world.rank() == 0)
        std::printf("| %s | %ld x %ld | %.1f | %.1f | %.2f |\n", name, rows, columns,
                    median(ours) * 1e6, median(theirs) * 1e6, median(ratios));
}

} // namespace

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    if (ten::mpi::over(MPI_COMM_WORLD).rank() == 0)
        std::puts(
            "| Formula | Each shard | tenfold, µs | Direct, µs | Ratio |\n|---|---|---|---|---|");
    for (const index_t rows : {1 << 16, 1 << 12, 1 << 6}) {
        compare("sum(x)", rows, 256, MPI_SUM, [](const auto& x) { return sum(x); });
        compare("sum(x * x, 0)", rows, 256, MPI_SUM, [](const auto& x) { return sum(x * x, 0); });
        compare("max(x, 0)", rows, 256, MPI_MAX, [](const auto& x) { return max(x, 0); });
    }
    MPI_Finalize();
}
