// Eigen as an expert writes it with whole-array expressions: temporaries, reciprocals and in-place
// updates wherever they pay, and both Array and Tensor where either might win.
#include "eigen_maps.hpp"

using namespace bench;

constexpr const char* contestant = "Eigen";

using Row = Eigen::Array<real, 1, Dynamic>;
using Column = Eigen::Array<real, Dynamic, 1>;

ENTRY(axpby) { flat(j, j.y) = real{2} * flat(j, j.a) + real{3} * flat(j, j.b); }
ENTRY(axpby_n16) { flat(j, j.y) = real{2} * flat(j, j.a) + real{3} * flat(j, j.b); }
ENTRY(axpby_empty) { flat(j, j.y) = real{2} * flat(j, j.a) + real{3} * flat(j, j.b); }
ENTRY(gelu) {
    const auto x = flat(j, j.a);
    flat(j, j.y) = real{0.5} * x * (real{1} + (gelu_k * (x + gelu_c * x.cube())).tanh());
}
ENTRY(silu) {
    const auto x = flat(j, j.a);
    flat(j, j.y) = x / (real{1} + (-x).exp());
}
ENTRY(silu) {
    const auto x = flat(j, j.a);
    flat(j, j.y) = x * x.logistic();
}
ENTRY(where) {
    const auto a = flat(j, j.a), b = flat(j, j.b);
    flat(j, j.y) = (a > b).select(a * b, a + b);
}
ENTRY(where) {
    const auto a = tensor(j.a, j.rows), b = tensor(j.b, j.rows);
    tensor(j.y, j.rows) = (a > b).select(a * b, a + b);
}
ENTRY(image_norm) {
    const Index n = j.rows;
    const auto mean = array<3, 1>(j.c, 3, 1), std = array<3, 1>(j.positive, 3, 1);
    const Eigen::Array<real, 3, 1> scale = real{1} / (real{255} * std), shift = mean / std;
    array<3>(j.y, 3, n) =
        (array<3>(j.bytes, 3, n).cast<real>().colwise() * scale).colwise() - shift;
}

ENTRY(bias_add) { array(j, j.y) = array(j, j.a).colwise() + column(j.b, j.columns); }
ENTRY(bias_add) { tensor2(j, j.y) = tensor2(j, j.a) + spread(j).per_col(tensor(j.b, j.columns)); }
ENTRY(row_scale) {
    array(j, j.y).matrix() = array(j, j.a).matrix() * flat(j, j.b).matrix().asDiagonal();
}
ENTRY(row_scale) { array(j, j.y) = array(j, j.a).rowwise() * row(j.b, j.rows); }
ENTRY(scale_n3) {
    const Eigen::Array<real, 3, 1> scale = array<3, 1>(j.b, 3, 1);
    array<3>(j.y, 3, j.rows) = array<3>(j.a, 3, j.rows).colwise() * scale;
}
ENTRY(add_transposed) { array(j, j.y) = array(j, j.a) + array(j.b, j.rows, j.columns).transpose(); }
ENTRY(add_transposed) {
    tensor2(j, j.y) =
        tensor2(j, j.a) + tensor(j.b, j.columns, j.rows).shuffle(Eigen::array<int, 2>{1, 0});
}
ENTRY(strided) {
    array(j.y, (j.columns + 1) / 2, j.rows) =
        array(j, j.a)(Eigen::seqN(0, (j.columns + 1) / 2, Eigen::fix<2>),
                      Eigen::placeholders::all) *
        real{2};
}

ENTRY(sum_all) { *j.y = flat(j, j.a).sum(); }
ENTRY(sum_all) { tensor(j.y) = tensor(j.a, j.rows).sum(); }
ENTRY(sqdist) { *j.y = (flat(j, j.a) - flat(j, j.b)).square().sum(); }
ENTRY(sqdist) { tensor(j.y) = (tensor(j.a, j.rows) - tensor(j.b, j.rows)).square().sum(); }
ENTRY(sum_last) { row(j.y, j.rows) = array(j, j.a).colwise().sum(); }
ENTRY(sum_last) { tensor(j.y, j.rows) = tensor2(j, j.a).sum(axis<1>); }
ENTRY(sum_axis0) { column(j.y, j.columns) = array(j, j.a).rowwise().sum(); }
ENTRY(sum_axis0) { tensor(j.y, j.columns) = tensor2(j, j.a).sum(axis<0>); }
ENTRY(sum_axis0) { // the usual trick: a matrix-vector product with ones
    column(j.y, j.columns).matrix().noalias() =
        array(j, j.a).matrix() * Eigen::Vector<real, Dynamic>::Ones(j.rows);
}
ENTRY(sum_middle) {
    tensor(j.y, j.rows, j.depth) = tensor(j.a, j.rows, j.columns, j.depth).sum(axis<1>);
}
ENTRY(sum_n3) { row(j.y, j.rows) = array<3>(j.a, 3, j.rows).colwise().sum(); }
ENTRY(max_last) {
    row(j.y, j.rows) = array(j, j.a).colwise().redux(
        Eigen::internal::scalar_max_op<real, real, Eigen::PropagateNaN>());
}
ENTRY(max_last) {
    tensor(j.y, j.rows) =
        tensor2(j, j.a).maximum<Eigen::IndexList<fix<1>>, Eigen::PropagateNaN>(axis<1>);
}
ENTRY(argmax_last) { tensor(j.indices, j.rows) = tensor2(j, j.a).argmax(1); }
ENTRY(argmax_last) { // Array has no whole-array form
    const auto x = array(j, j.a);
    for (Index r = 0; r < x.cols(); ++r) x.col(r).maxCoeff(j.indices + r);
}
ENTRY(var_last) {
    const auto x = array(j, j.a);
    const Eigen::Array<real, Dynamic, Dynamic> centred =
        x.rowwise() - x.colwise().mean().eval(); // faster than fusing it
    row(j.y, j.rows) = centred.square().colwise().mean();
}
ENTRY(var_last) {
    const auto x = tensor2(j, j.a);
    tensor(j.y, j.rows) = (x - spread(j).per_row(x.mean(axis<1>).eval())).square().mean(axis<1>);
}

static void softmax_1(const job& j) {
    const auto x = array(j, j.a);
    auto y = array(j, j.y);
    y = x.rowwise() - x.colwise().maxCoeff().eval();
    y = y.exp();
    y.rowwise() *= y.colwise().sum().inverse().eval();
}
ENTRY(softmax) { softmax_1(j); }
ENTRY(softmax_c16) { softmax_1(j); }
static void softmax_2(const job& j) { // as in TensorFlow
    const spread s(j);
    const auto x = tensor2(j, j.a);
    auto y = tensor2(j, j.y);
    y = (x - s.per_row(x.maximum(axis<1>).eval())).exp();
    y = y * s.per_row(y.sum(axis<1>).inverse().eval());
}
ENTRY(softmax) { softmax_2(j); }
ENTRY(softmax_c16) { softmax_2(j); }
static void softmax_3(const job& j) {
    const auto x = array(j, j.a);
    auto y = array(j, j.y);
    y = x.rowwise() - x.colwise().maxCoeff().eval();
    y = y.exp();
    const Row scale = y.colwise().sum().inverse();
    y.matrix() = y.matrix() * scale.matrix().asDiagonal();
}
ENTRY(softmax) { softmax_3(j); }
ENTRY(softmax_c16) { softmax_3(j); }
ENTRY(layernorm) {
    const auto x = array(j, j.a);
    auto y = array(j, j.y);
    y = x.rowwise() - x.colwise().mean().eval();
    const Row scale = (y.square().colwise().mean() + eps).rsqrt();
    y = ((y.rowwise() * scale).colwise() * column(j.b, j.columns)).colwise() +
        column(j.c, j.columns);
}
ENTRY(layernorm) {
    const spread s(j);
    const auto x = tensor2(j, j.a);
    auto y = tensor2(j, j.y);
    y = x - s.per_row(x.mean(axis<1>).eval());
    y = y * s.per_row((y.square().mean(axis<1>) + eps).rsqrt().eval()) *
            s.per_col(tensor(j.b, j.columns)) +
        s.per_col(tensor(j.c, j.columns));
}
ENTRY(rmsnorm) {
    const auto x = array(j, j.a);
    const Row scale = (x.square().colwise().mean() + eps).rsqrt();
    array(j, j.y).matrix() =
        column(j.b, j.columns).matrix().asDiagonal() * x.matrix() * scale.matrix().asDiagonal();
}
ENTRY(rmsnorm) {
    const spread s(j);
    const auto x = tensor2(j, j.a);
    tensor2(j, j.y) = x * s.per_row((x.square().mean(axis<1>) + eps).rsqrt().eval()) *
                      s.per_col(tensor(j.b, j.columns));
}
ENTRY(logsumexp) {
    const auto x = array(j, j.a);
    const Row max = x.colwise().maxCoeff();
    row(j.y, j.rows) = (x.rowwise() - max).eval().exp().colwise().sum().log() + max;
}
ENTRY(logsumexp) {
    const auto x = tensor2(j, j.a);
    auto y = tensor(j.y, j.rows);
    y = x.maximum(axis<1>);
    y += (x - spread(j).per_row(y)).exp().sum(axis<1>).eval().log();
}
ENTRY(standardise) {
    const auto x = array(j, j.a);
    auto y = array(j, j.y);
    y = x.colwise() - x.rowwise().mean().eval();
    y.colwise() *= y.square().rowwise().mean().rsqrt().eval();
}
ENTRY(standardise) {
    const spread s(j);
    const auto x = tensor2(j, j.a);
    auto y = tensor2(j, j.y);
    y = x - s.per_col(x.mean(axis<0>).eval());
    y = y * s.per_col(y.square().mean(axis<0>).rsqrt().eval());
}
ENTRY(standardise) { // the means as matrix-vector products
    const auto x = array(j, j.a);
    auto y = array(j, j.y);
    const Eigen::Vector<real, Dynamic> weights =
        Eigen::Vector<real, Dynamic>::Constant(x.cols(), 1 / static_cast<real>(x.cols()));
    const Column mean = x.matrix() * weights;
    y = (x.colwise() - mean).square();
    const Column scale = (y.matrix() * weights).array().rsqrt();
    y = (x.colwise() - mean).colwise() * scale;
}
ENTRY(cosine) {
    const auto a = array(j, j.a), b = array(j, j.b);
    row(j.y, j.rows) =
        (a * b).colwise().sum() / (a.square().colwise().sum() * b.square().colwise().sum()).sqrt();
}
ENTRY(kmeans) {
    const auto x = tensor(j.a, j.rows, j.depth), c = tensor(j.b, j.columns, j.depth);
    tensor(j.indices, j.rows) = squared_distances(x, c).eval().argmin(1);
}
ENTRY(kmeans) { // Array has no whole-array form: this is the loop from Eigen's manual
    const auto x = array(j.a, j.depth, j.rows), c = array(j.b, j.depth, j.columns);
    for (Index n = 0; n < x.cols(); ++n)
        (c.colwise() - x.col(n)).square().colwise().sum().minCoeff(j.indices + n);
}
ENTRY(adam) {
    const auto g = flat(j, j.a);
    auto p = flat(j, j.y), m = flat(j, j.m), v = flat(j, j.v);
    m = beta1 * m + (1 - beta1) * g;
    v = beta2 * v + (1 - beta2) * g.square();
    p -= adam_step * m / (v.sqrt() * adam_scale + adam_eps);
}

// Scans. Eigen has no cummin with indices and no nonzero.

ENTRY(cumsum_last) { tensor2(j, j.y) = tensor2(j, j.a).cumsum(1); }
ENTRY(cumsum_axis0) { tensor2(j, j.y) = tensor2(j, j.a).cumsum(0); }

ENTRY(fma_sum_3x3) {
    const auto in = [](const real* p) { return array<3, 3>(p, 3, 3); };
    *j.y = (in(j.a) * in(j.b) + in(j.c)).sum();
}
ENTRY(softmax_4x4) {
    const auto x = array<4, 4>(j.a, 4, 4);
    Eigen::Array<real, 4, 4> e = x.rowwise() - x.colwise().maxCoeff().eval();
    e = e.exp();
    array<4, 4>(j.y, 4, 4) = e.rowwise() / e.colwise().sum().eval();
}

ENTRY(axpby_rank0) { tensor(j.y) = real{2} * tensor(j.a) + real{3} * tensor(j.b); }
ENTRY(sum_empty) { *j.y = flat(j, j.a).sum(); }
