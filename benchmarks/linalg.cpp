// linalg FOLDER PART: times the decompositions whose names hold PART. For each it saves the
// matrices in FOLDER, prints a line for linalg.py, and waits while that times NumPy.
#include "timing.hpp"

#include <tenfold/linalg.hpp>
#include <tenfold/npy.hpp>

#include <iostream>

namespace ten = tenfold;
namespace la = ten::linalg;
using ten::index_t;

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    const std::filesystem::path folder = argv[1];
    using shape = std::array<index_t, 3>;
    for (const shape& extents :
         {shape{1000, 4, 4}, {1, 32, 32}, {1, 128, 128}, {1, 800, 800}, {1, 4000, 100}}) {
        const ten::tensor a = ten::random::normal(ten::random::key(1), extents);
        const ten::tensor gram = matmul(matrix_transpose(a), a) + ten::eye(extents[2]);
        ten::save_npy(folder / "a.npy", a);
        ten::save_npy(folder / "gram.npy", gram);
        const auto race = [&](std::string_view numpy, auto ours) {
            if (numpy.find(argv[2]) == std::string::npos) return;
            const auto run = [&] {
                const auto result = ours();
                timing::keep(&result);
            };
            const double nanoseconds =
                timing::compare(run, [] {}, a.size() > 100'000 ? 1 : 8).nanoseconds;
            std::cout << numpy << '\t' << nanoseconds << '\n' << std::flush;
            std::cin.get();
        };
        race("svd(a, False)", [&] { return la::svd(a, la::reduced); });
        race("svdvals(a)", [&] { return la::svdvals(a); });
        race("pinv(a)", [&] { return la::pinv(a); });
        race("qr(a)", [&] { return la::qr(a); });
        if (extents[1] != extents[2]) continue;
        race("inv(a)", [&] { return la::inv(a); });
        race("slogdet(a)", [&] { return la::slogdet(a); });
        race("cholesky(gram)", [&] { return la::cholesky(gram); });
        race("eigh(gram)", [&] { return la::eigh(gram); });
        race("eigvalsh(gram)", [&] { return la::eigvalsh(gram); });
    }
}
