// Masks and index tensors.
#include "race.hpp"

namespace ops {

void race_selections() {
    const index_t n = side, all = size;
    const float *const a = x.data(), *const b = y.data();
    const index_t *const id = ids.data(), *const i_of = rows.data(), *const j_of = columns.data();
    float* const out = r.data();
    const auto on_r = [](auto statement) { return [=] { return statement(), r(ellipsis); }; };

    race("mask, filled", "r[y < 0] = 0", on_r([] { r(y < 0) = 0; }), on_r([=] {
             for (index_t k = 0; k < all; ++k) out[k] = b[k] < 0 ? 0 : out[k];
         }));
    race("mask, added to", "r[y < 0] += 1", on_r([] { r(y < 0) += 1; }), on_r([=] {
             for (index_t k = 0; k < all; ++k) out[k] += b[k] < 0 ? 1.f : 0.f;
         }));
    race("mask, read", "r = x[y < 0]", EVAL(x(y < 0)), [=] {
        auto result = ten::empty<float>(std::count_if(b, b + all, [](float e) { return e < 0; }));
        float* next = result.data();
        for (index_t k = 0; k < all; ++k)
            if (b[k] < 0) *next++ = a[k];
        return result;
    });
    race("mask, read and written", "m = y < 0; r[m] = np.square(x[m]) + y[m]", on_r([] {
             const auto m = eval(y < 0);
             r(m) = square(x(m)) + y(m);
         }),
         on_r([=] {
             for (index_t k = 0; k < all; ++k)
                 if (b[k] < 0) out[k] = a[k] * a[k] + b[k];
         }));
    race("mask of rows", "r = x[w < 0]", EVAL(x(w < 0)), [=] {
        auto result = ten::empty<float>(std::count_if(a, a + n, [](float e) { return e < 0; }), n);
        float* next = result.data();
        for (index_t i = 0; i < n; ++i)
            if (a[i] < 0) next = std::copy_n(a + i * n, n, next);
        return result;
    });
    race("index, of rows", "r = x[ids]", EVAL(x(ids)),
         [=] { return tabulated(n, n, [=](index_t i, index_t j) { return a[id[i] * n + j]; }); });
    race("index, of columns", "r = x[:, ids]", EVAL(x(_, ids)),
         [=] { return tabulated(n, n, [=](index_t i, index_t j) { return a[i * n + id[j]]; }); });
    race("index, of a vector", "r = w[rows]", EVAL(w(rows)),
         [=] { return tabulated(all, [=](index_t k) { return a[i_of[k]]; }); });
    race("index, of pairs", "r = x[rows, columns]", EVAL(x(rows, columns)),
         [=] { return tabulated(all, [=](index_t k) { return a[i_of[k] * n + j_of[k]]; }); });
    race("index, pairs written", "r[rows, columns] = v", on_r([] { r(rows, columns) = v; }),
         on_r([=] {
             for (index_t k = 0; k < all; ++k) out[i_of[k] * n + j_of[k]] = b[k];
         }));
    race("index, rows written", "r[ids] = y", on_r([] { r(ids) = y; }), on_r([=] {
             for (index_t i = 0; i < n; ++i) std::copy_n(b + i * n, n, out + id[i] * n);
         }));
    race("add_at, rows", "np.add.at(r, ids, y)", on_r([] { add_at(r, ids, y); }), on_r([=] {
             for (index_t i = 0; i < n; ++i)
                 for (index_t j = 0; j < n; ++j) out[id[i] * n + j] += b[i * n + j];
         }));
    race("add_at, elements", "np.add.at(r[0], rows, v)", on_r([] { add_at(r(0), rows, v); }),
         on_r([=] {
             for (index_t k = 0; k < all; ++k) out[i_of[k]] += b[k];
         }));
}

} // namespace ops
