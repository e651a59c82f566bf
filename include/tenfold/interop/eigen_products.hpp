// The host's part of matmul, einsum and tensordot.
#pragma once

#include <tenfold/algorithm/matmul.hpp>
#include <tenfold/interop/product_panels.hpp>
#include <tenfold/ops/einsum.hpp>
#include <tenfold/plan/product_tiles.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

template <host_policy Policy> struct matrix_products<Policy> {
    template <class T> static constexpr bool takes = has_matrix_products<T>;

    template <class T, class A, class B>
    static void multiply(const Policy& policy, const product_layout& layout, const A* a, const B* b,
                         T* out) {
        const product_panels<T> panels(layout, {layout.left(), a}, {layout.right(), b}, out);
        const index_t count = panels.count(),
                      work = least(layout.rows.size * layout.columns.size * layout.batch.size,
                                   INT32_MAX) *
                             least(layout.depth.size, INT32_MAX) / cpu::products_per_element,
                      shares = least(count, policy.threads_for(work));
        policy.for_each(shares, work, [&](index_t k) {
            panels.run(count * k / shares, count * (k + 1) / shares);
        });
    }
};

template <class T, class F, class Is, class A, class B>
struct product_library<cpu::backend,
                       reduce_stage<product_reducer<T>, indexed_call<T, F, Is, A, B>>> {
    static constexpr bool takes = true;
    static constexpr auto text = products_text;
    static constexpr auto tile = product_tiler::run;

    static void run(const cpu::workplace& w, int id, const index_t* at, cpu::portion range) {
        const planned_stage& s = w.g[id];
        const box part = box_of_tile(w.g, s, at);
        const auto elements = [&]<class E>(std::type_identity<E>, role of) {
            const operand& o = s.first[of];
            return reinterpret_cast<E*>(w.base_of(o)) +
                   (w.g.lives_in_tile(o) ? 0 : part.start_of(o, s.rank));
        };
        const product_layout layout(s, part.shape);
        const product_panels<T> panels(
            layout, {layout.left(), elements(factor_element<A>{}, left_factor)},
            {layout.right(), elements(factor_element<B>{}, right_factor)},
            elements(std::type_identity<T>{}, product_result));
        if (range.loop == none || s.tile_loops > 0) range = {0, 0, cpu::product_shares};
        panels.run(panels.count() * range.begin / cpu::product_shares,
                   panels.count() * range.end / cpu::product_shares);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
