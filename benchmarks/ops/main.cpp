// The masks, index tensors, shape ops, statistics and random numbers of NumPy programs, each
// against its plain loop. ops.py runs it with a folder and a part of the names, and adds NumPy.
#include "race.hpp"

int main(int argc, char** argv) {
    using namespace ops;
    if (argc != 3) return 1;
    folder = argv[1];
    wanted = argv[2];
#define SAVE(name) save_npy(folder / #name ".npy", name)
    SAVE(x), SAVE(y), SAVE(holes), SAVE(points), SAVE(u), SAVE(v), SAVE(w), SAVE(grid);
    SAVE(ids), SAVE(rows), SAVE(columns), SAVE(large), SAVE(doubles);
    race_selections();
    race_lazy_ops();
    race_statistics();
}
