// Statements in tenfold and in Eigen, for builds that differ in their optimisation. Each line has a
// name, and the nanoseconds of both.
#include "timing.hpp"

#include <tenfold/eigen.hpp>

#include <iostream>

namespace ten = tenfold;

namespace {

void race(const std::string& name, const timing::work& ours, const timing::work& eigens) {
    const auto [nanoseconds, ratio] = timing::compare(ours, eigens, 5);
    std::cout << name << '\t' << nanoseconds << '\t' << nanoseconds / ratio << '\n';
}

void statements(ten::index_t n) {
    using array = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    const ten::tensor a = reshape(sin(ten::arange<float>(n * n)), n, n), b = a + 1;
    ten::dynamic_tensor<float, 2> y = a;
    ten::dynamic_tensor<float, 1> v = a(0);
    const array ea = array::Map(a.data(), n, n), eb = ea + 1;
    array ey = ea;
    Eigen::ArrayXf ev = ea.row(0);

    const std::string size = ", " + std::to_string(n) + " x " + std::to_string(n);
    const auto by_elements = [n](auto& to, const auto& from) {
        for (ten::index_t i = 0; i < n; ++i)
            for (ten::index_t j = 0; j < n; ++j) to(i, j) = from(i, j) + 1;
    };
    race("loop over elements" + size, [&] { by_elements(y, a); }, [&] { by_elements(ey, ea); });
    race("2 * a + b" + size, [&] { y = 2 * a + b; }, [&] { ey = 2 * ea + eb; });
    race(
        "a + transpose(b)" + size, [&] { y = a + transpose(b); },
        [&] { ey = ea + eb.transpose(); });
    race("row sums" + size, [&] { v = sum(a, 1); }, [&] { ev = ea.rowwise().sum(); });
    race(
        "softmax" + size, [&] { y = softmax(a, 1); },
        [&] {
            ev = ea.rowwise().maxCoeff();
            ey = (ea.colwise() - ev).exp();
            ev = ey.rowwise().sum();
            ey.colwise() /= ev;
        });
    race(
        "matmul" + size, [&] { y = matmul(a, b); },
        [&] { ey.matrix().noalias() = ea.matrix() * eb.matrix(); });
}

} // namespace

int main() {
    for (const int n : {8, 256}) statements(timing::hidden(n));
}
