// The demo's classifier on any number of processes, each with its own rows of the data.
//
//     mpiexec -n 4 digits_mpi
#include <tenfold/mpi.hpp>
#include <tenfold/npy.hpp>

#include <iostream>

namespace ten = tenfold;
using namespace ten::placeholders;

namespace {

void classify() {
    const auto world = ten::mpi::over(MPI_COMM_WORLD);
    // A real job would read only its own rows.
    const auto own_rows = [&](const auto& all) {
        const auto start = [&](int rank) { return all.extent(0) * rank / world.size(); };
        return ten::mpi::shard(world,
                               eval(all(slice(start(world.rank()), start(world.rank() + 1)))));
    };
    const auto x =
        reshape(own_rows(ten::load_npy<float, 3>(DIGITS_DIR "/digits_images.npy")), -1, 64);
    const auto labels = own_rows(ten::load_npy<int, 1>(DIGITS_DIR "/digits_labels.npy"));
    const slice train(1000), test(1000, _), nothing(0);

    const auto z = eval(world, (x - mean(x, 0)) / sqrt(var(x, 0) + 1));
    const auto is_member = labels(train, newaxis, newaxis) == ten::arange<int>(10)(_, newaxis);
    const auto centroids =
        gather(world, sum(where(is_member, z(train, newaxis), 0), 0) / sum(is_member, 0));

    // Some processes have none of these rows.
    for (const slice& rows : {test, nothing}) {
        const auto distances = sum(square(z(rows, newaxis) - centroids), ten::axis<-1>);
        const auto predicted = eval(world, argmin(distances, ten::axis<1>));
        const auto [correct, confidence] =
            eval(world, sum(predicted == labels(rows)),
                 mean(max(softmax(-distances / 2, ten::axis<1>), ten::axis<1>)));
        const auto first = gather(world, predicted(slice(20)));
        if (world.rank() == 0)
            std::cout << correct << " of " << predicted.size() << " correct, mean confidence "
                      << confidence << "\npredictions: " << first << '\n';
    }
}

} // namespace

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    try {
        classify();
    } catch (const ten::error& error) {
        std::cerr << "digits_mpi: " << error.what() << '\n';
        MPI_Abort(MPI_COMM_WORLD, 1); // reading a file may have failed on this process alone
    }
    MPI_Finalize();
}
