// k-means from a start at which one centre attracts no point. The mean of an empty cluster is NaN,
// as in NumPy, so that centre moves to the point that is served worst.
#include <tenfold/tenfold.hpp>

#include <iostream>

namespace ten = tenfold;
using namespace ten::placeholders;

using points = ten::tensor<float, ten::dyn, 2>;

int main() {
    // Three rings of 100 points.
    const points middles{{2, 2}, {10, 2}, {6, 14}};
    const auto angle = ten::arange<float>(100) * 0.0628319f;
    const points x = reshape(middles(_, newaxis) + stack(cos(angle), sin(angle), 1), 300, 2);

    points centres{{2, 2}, {7, 3}, {99, 99}};
    // A formula reads its operands anew each time, and this table is never stored.
    const auto distances = sum(square(x(_, newaxis) - centres), -1);

    ten::dynamic_tensor<std::int64_t, 1> cluster, before;
    for (int step = 1; cluster = argmin(distances, 1), !array_equal(cluster, before); ++step) {
        for (int k = 0; k < centres.extent(0); ++k) {
            const auto members = take(x, nonzero(cluster == k)(_, 0), 0);
            if (members.empty()) {
                std::cout << "step " << step << ": cluster " << k << " is empty\n";
                centres(k) = x(argmax(min(distances, 1)).item());
            } else {
                centres(k) = mean(members, 0);
            }
        }
        before = cluster;
    }
    std::cout << "centres:\n"
              << centres << "\nmean squared distance: " << mean(min(distances, 1)) << '\n';
}
