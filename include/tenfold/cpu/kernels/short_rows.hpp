// The kernel for rows of 2 to 4 elements whose length the types know, such as points. The lanes go
// down the columns, which are shuffled out of the rows in registers.
#pragma once

#include <tenfold/cpu/kernels/frame.hpp>
#include <tenfold/cpu/kernels/states.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Smaller elements are quicker to pack, as they do not cross a wide register cheaply.
template <class Stage, index_t Columns>
concept has_short_rows =
    Columns >= 2 && Columns <= 4 && (Stage::kind == stage_kind::map || Stage::reduces) &&
    narrow_width_t<Stage>::lanes > 1 && Stage::types.narrowest >= 4 &&
    simd::lane_type<typename Stage::type> && !decltype(Stage::formula)::holds.slow;

/// The lanes down column K, from some row on. See `is_short_row` for how the inputs lie.
template <class Width, int Columns, int K> struct column_at : lanes_at<Width, false> {
    template <class T, int Operand, bool = false> TENFOLD_FUSED auto load() const {
        const stream& from = this->inputs[Operand];
        const T* const first = static_cast<const T*>(from.data) + this->row * from.pitch;
        if (from.pitch == 0) return this->splat(first[K * from.step]);
        if (from.step == 0) return Width::load(first);
        if constexpr (simd::lane_type<T>) {
            typename Width::template of<T> lanes;
            simd::load_column<Columns, K>(lanes, first);
            return lanes;
        } else {
            array<T, Width::lanes> values;
            for (int r = 0; r < Width::lanes; ++r) values[r] = first[r * Columns + K];
            return Width::load(std::as_const(values).begin());
        }
    }
    void fill() = delete;
};

/// The reduction of a few values, in the order of the kernels across rows.
template <class Reducer, class P, class... Ps>
TENFOLD_FUSED auto reduce_few(const Reducer& reducer, const P& first, const Ps&... rest) {
    auto partial = reducer.add(reducer.start(first), first, 0);
    index_t k = 0;
    ((partial = reducer.add(partial, rest, ++k)), ...);
    return finish_chain(reducer, partial, 1 + sizeof...(Ps));
}

template <class Stage, int... Ks>
TENFOLD_FUSED void run_short_rows(const block& given, std::integer_sequence<int, Ks...>) {
    constexpr int columns = sizeof...(Ks);
    using narrow = narrow_width_t<Stage>;
    using T = typename Stage::type;
    kernel_frame<Stage> b(given);
    const auto& formula = b.stage.formula;
    T* const output = static_cast<T*>(b.output);
    index_t row = 0;
    for (; row + narrow::lanes <= b.rows; row += narrow::lanes) {
        b.prefetch(columns * narrow::lanes);
        auto lanes = b.template at<narrow, false>(row, 0);
        if constexpr (Stage::reduces) {
            lanes.store(
                output + row,
                reduce_few(b.stage.reducer, input_lanes_t<Stage, narrow>(formula.template run<0>(
                                                column_at<narrow, columns, Ks>{lanes}))...));
        } else {
            array<typename narrow::template of<T>, columns> values{
                formula.template run<0>(column_at<narrow, columns, Ks>{lanes})...};
            (lanes.store(output + row * columns + Ks * narrow::lanes,
                         simd::part_of_rows<Ks>(values), b.stores),
             ...);
        }
    }
    for (; row < b.rows; ++row) {
        const auto value = [&](int column) TENFOLD_FUSED_LAMBDA {
            return formula.template run<0>(b.template at<simd::one_lane, false>(row, column));
        };
        if constexpr (Stage::reduces) output[row] = reduce_few(b.stage.reducer, value(Ks)...);
        else
            for (int column = 0; column < columns; ++column)
                output[row * columns + column] = value(column);
    }
}

/// output[r, c] = formula[r, c], or output[r] = the reduction of formula[r, :]
template <class Stage, int Columns>
[[gnu::noinline]] TENFOLD_FLAT void short_rows_kernel(const block& given) {
    run_short_rows<Stage>(given, std::make_integer_sequence<int, Columns>{});
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
