// Eigen as its users write row-wise code: a loop over rows, each of which is finished in cache.
#include "eigen_maps.hpp"

#include <cmath>

using namespace bench;

constexpr const char* contestant = "Eigen";

namespace {

using Column = Eigen::Array<real, Dynamic, 1>;

template <class T> auto line(const job& j, T* p, Index r = 0) {
    return column(p + r * j.columns, j.columns);
}

void softmax(const job& j) {
    for (Index r = 0; r < j.rows; ++r) {
        const auto x = line(j, j.a, r);
        auto y = line(j, j.y, r);
        y = (x - x.maxCoeff()).exp();
        y *= 1 / y.sum();
    }
}

} // namespace

ENTRY(bias_add) {
    for (Index r = 0; r < j.rows; ++r) line(j, j.y, r) = line(j, j.a, r) + line(j, j.b);
}
ENTRY(row_scale) {
    for (Index r = 0; r < j.rows; ++r) line(j, j.y, r) = line(j, j.a, r) * j.b[r];
}
ENTRY(sum_axis0) {
    auto total = line(j, j.y);
    total.setZero();
    for (Index r = 0; r < j.rows; ++r) total += line(j, j.a, r);
}
ENTRY(var_last) {
    for (Index r = 0; r < j.rows; ++r) {
        const auto x = line(j, j.a, r);
        j.y[r] = (x - x.mean()).square().mean();
    }
}

ENTRY(softmax) { softmax(j); }
ENTRY(softmax_c16) { softmax(j); }
ENTRY(layernorm) {
    for (Index r = 0; r < j.rows; ++r) {
        const auto x = line(j, j.a, r);
        const real mean = x.mean(), scale = 1 / std::sqrt((x - mean).square().mean() + eps);
        line(j, j.y, r) = (x - mean) * scale * line(j, j.b) + line(j, j.c);
    }
}
ENTRY(rmsnorm) {
    for (Index r = 0; r < j.rows; ++r) {
        const auto x = line(j, j.a, r);
        line(j, j.y, r) = x * (1 / std::sqrt(x.square().mean() + eps)) * line(j, j.b);
    }
}
ENTRY(logsumexp) {
    for (Index r = 0; r < j.rows; ++r) {
        const auto x = line(j, j.a, r);
        const real top = x.maxCoeff();
        j.y[r] = std::log((x - top).exp().sum()) + top;
    }
}
ENTRY(standardise) {
    const auto count = static_cast<real>(j.rows);
    Column mean = Column::Zero(j.columns), scale = mean;
    for (Index r = 0; r < j.rows; ++r) mean += line(j, j.a, r);
    mean /= count;
    for (Index r = 0; r < j.rows; ++r) scale += (line(j, j.a, r) - mean).square();
    scale = (scale / count).rsqrt();
    for (Index r = 0; r < j.rows; ++r) line(j, j.y, r) = (line(j, j.a, r) - mean) * scale;
}
ENTRY(cosine) {
    for (Index r = 0; r < j.rows; ++r) {
        const auto a = line(j, j.a, r), b = line(j, j.b, r);
        j.y[r] = (a * b).sum() / std::sqrt(a.square().sum() * b.square().sum());
    }
}

ENTRY(cumsum_axis0) {
    line(j, j.y) = line(j, j.a);
    for (Index r = 1; r < j.rows; ++r) line(j, j.y, r) = line(j, j.y, r - 1) + line(j, j.a, r);
}
