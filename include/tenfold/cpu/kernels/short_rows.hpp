// The kernels for rows of 2 to 4 elements whose length the types know, such as points. A step takes
// as many rows as it has lanes. See `is_short_row` for how their operands lie.
#pragma once

#include <tenfold/cpu/kernels/frame.hpp>
#include <tenfold/cpu/kernels/states.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// A reduction of smaller elements is quicker packed: they do not cross a wide register cheaply.
template <class Stage, index_t Columns>
concept has_short_rows =
    Columns >= 2 && Columns <= 4 &&
    (Stage::kind == stage_kind::map || (Stage::reduces && Stage::types.narrowest >= 4)) &&
    narrow_width_t<Stage>::lanes > 1 && simd::lane_type<typename Stage::type> &&
    !decltype(Stage::formula)::holds.slow;

/// The lanes down column K, from some row on.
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

/// output[r] = the reduction of formula[r, :], with the lanes down the columns.
template <class Stage, int... Ks>
    requires(Stage::reduces)
TENFOLD_FUSED void run_short_rows(const block& given, std::integer_sequence<int, Ks...>) {
    constexpr int columns = sizeof...(Ks);
    using narrow = narrow_width_t<Stage>;
    kernel_frame<Stage> b(given);
    const auto& formula = b.stage.formula;
    auto* const output = static_cast<typename Stage::type*>(b.output);
    index_t row = 0;
    for (; row + narrow::lanes <= b.rows; row += narrow::lanes) {
        b.prefetch(columns * narrow::lanes);
        auto lanes = b.template at<narrow, false>(row, 0);
        lanes.store(output + row, reduce_few(b.stage.reducer,
                                             input_lanes_t<Stage, narrow>(formula.template run<0>(
                                                 column_at<narrow, columns, Ks>{lanes}))...));
    }
    for (; row < b.rows; ++row)
        output[row] =
            reduce_few(b.stage.reducer,
                       formula.template run<0>(b.template at<simd::one_lane, false>(row, Ks))...);
}

/// Part K of the rows from some row on, as they lie in memory.
template <class Width, int Columns, int K> struct part_at : lanes_at<Width, false> {
    template <class T, int Operand, bool = false> TENFOLD_FUSED auto load() const {
        const stream& from = this->inputs[Operand];
        const T* const first = static_cast<const T*>(from.data) + this->row * from.pitch;
        if (from.pitch != 1) return Width::load(first + K * Width::lanes);
        if constexpr (simd::lane_type<T>) {
            return simd::repeat_lanes<Columns, K>(Width::load(first));
        } else {
            array<T, Width::lanes> values;
            for (int k = 0; k < Width::lanes; ++k)
                values[k] = first[(K * Width::lanes + k) / Columns];
            return Width::load(std::as_const(values).begin());
        }
    }
    void fill() = delete;
};

/// Points each input that is one row at a step's worth of copies.
template <int Lanes, int Columns, class Room> struct row_repeater : no_arithmetic {
    stream* inputs;
    Room& room;

    template <class T, int Operand, bool = false> TENFOLD_FUSED int load() const {
        if (stream& from = inputs[Operand]; from.pitch == 0)
            from.data = repeated(reinterpret_cast<T*>(room[Operand].begin()),
                                 static_cast<const T*>(from.data), from.step);
        return 0;
    }

  private:
    template <class T> static TENFOLD_FUSED const T* repeated(T* to, const T* row, index_t step) {
        array<T, Columns> own;
        for (int c = 0; c < Columns; ++c) own[c] = row[c * step];
        for (int r = 0; r < Lanes; ++r)
            for (int c = 0; c < Columns; ++c) to[r * Columns + c] = own[c];
        return to;
    }
};

/// output[r, c] = formula[r, c]
template <class Stage, int... Ks>
TENFOLD_FUSED void run_short_rows(const block& given, std::integer_sequence<int, Ks...>) {
    constexpr int columns = sizeof...(Ks), inputs = decltype(Stage::formula)::operands;
    using narrow = narrow_width_t<Stage>;
    kernel_frame<Stage> b(given);
    const auto& formula = b.stage.formula;
    auto* const output = static_cast<typename Stage::type*>(b.output);

    // `types` leaves out the indices that a pad reads.
    constexpr index_t size =
        most(Stage::types.widest, decltype(Stage::formula)::holds.pads ? 8 : 1);
    alignas(64) array<array<std::byte, columns * narrow::lanes * size>, inputs> room;
    array<stream, inputs> streams{};
    TENFOLD_UNROLL
    for (int k = 0; k < inputs; ++k) streams[k] = given.inputs[k];
    formula.template run<0>(
        row_repeater<narrow::lanes, columns, decltype(room)>{{}, streams.begin(), room});

    index_t row = 0;
    for (; row + narrow::lanes <= b.rows; row += narrow::lanes) {
        b.prefetch(columns * narrow::lanes);
        lanes_at<narrow, false> lanes{streams.begin(), row, 0};
        (lanes.store(output + row * columns + Ks * narrow::lanes,
                     formula.template run<0>(part_at<narrow, columns, Ks>{lanes}), b.stores),
         ...);
    }
    for (; row < b.rows; ++row)
        for (int column = 0; column < columns; ++column)
            output[row * columns + column] =
                formula.template run<0>(b.template at<simd::one_lane, false>(row, column));
}

template <class Stage, int Columns>
[[gnu::noinline]] TENFOLD_FLAT void short_rows_kernel(const block& given) {
    run_short_rows<Stage>(given, std::make_integer_sequence<int, Columns>{});
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
