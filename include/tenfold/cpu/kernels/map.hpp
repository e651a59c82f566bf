// The kernels of elementwise stages. Like all kernels, they know neither rank nor layout.
#pragma once

#include <tenfold/cpu/kernels/frame.hpp>
#include <tenfold/cpu/tuning.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <class T> TENFOLD_INLINE index_t elements_before_cache_line(const T* first) {
    return (-address_of(first) & (simd::cache_line - 1)) / index_t{sizeof(T)};
}

/// With many inputs, the pointers of the general kernel no longer fit the registers, and the ends
/// of its rows take long (1.3 times). Here one index serves all, and the last step of a row
/// overlaps the one before it.
template <class Stage, class Width, int Step = 1>
[[gnu::noinline]] TENFOLD_FLAT void stencil_kernel(const block& given) {
    kernel_frame<Stage> b(given);
    const index_t last = b.columns - Width::lanes;
    b.ahead.gap -= (-b.columns & (Width::lanes - 1)) * b.ahead.step;
    for (index_t row = 0; row < b.rows; ++row, b.end_row()) {
        auto* const output = static_cast<typename Stage::type*>(b.output) + row * b.output_pitch;
        if (Step != 1 && last < 0) [[unlikely]] { // no other kernel takes such steps
            for (index_t column = 0; column < b.columns; step_singly(column))
                output[column] = b.values(b.template at<simd::one_lane, false>(row, column));
            continue;
        }
        for (index_t column = 0;; column = least(column + Width::lanes, last)) {
            stepping_at<Width, Step> lanes{b.template at<Width, false>(row, column)};
            lanes.store(output, b.values(lanes));
            if (column == last) break;
        }
    }
}

template <class Stage>
concept may_be_stencil = steps_evenly<Stage> && decltype(Stage::formula)::operands > 2;

template <may_be_stencil Stage> TENFOLD_INLINE bool is_stencil(const block& b) {
    constexpr int inputs = decltype(Stage::formula)::operands;
    const index_t pitch = b.output_pitch * index_t{sizeof(typename Stage::type)};
    bool is = b.may_repeat && b.stores == storing::plain && b.rows > 1 &&
              b.columns >= narrow_width_t<Stage>::lanes &&
              (inputs > 4 || b.columns < aligned_columns ||
               (address_of(b.output) | pitch) % simd::cache_line == 0);
    for (int k = 0; k < inputs; ++k) is = is && b.inputs[k].step == 1;
    return is;
}

/// output[r, c] = formula[r, c]
template <class Stage> [[gnu::noinline]] TENFOLD_FLAT void map_kernel(const block& given) {
    using T = typename Stage::type;
    using wide = typename kernel_frame<Stage>::wide;
    using narrow = typename kernel_frame<Stage>::narrow;
    constexpr bool can_stream =
        simd::has_streaming_stores && wide::lanes > 1 && simd::fills_registers<T>;
    if constexpr (may_be_stencil<Stage>)
        if (is_stencil<Stage>(given)) // a wide last step would repeat much of a short row (2 times)
            return given.columns < few_steps * wide::lanes ? stencil_kernel<Stage, narrow>(given)
                                                           : stencil_kernel<Stage, wide>(given);
    kernel_frame<Stage> b(given);
    spread_values<Stage> spread;
    for (index_t row = 0; row < b.rows; ++row, b.end_row()) {
        T* const output = static_cast<T*>(b.output) + row * b.output_pitch;
        b.open_row(row, spread);
        // Stores are fastest within a cache line, and streaming needs whole ones, so narrow steps
        // lead up to the first as well as end the row.
        index_t column = 0, stop = wide::lanes > 1 ? 0 : b.columns;
        if (wide::lanes > 1 && (b.stores != storing::plain ||
                                b.columns >= aligned_columns * most(4 / index_t{sizeof(T)}, 1)))
            stop = least(elements_before_cache_line(output), b.columns);
        for (;; stop = b.columns) {
            for (; column < stop; column += narrow::lanes) {
                auto lanes = b.template in_row<narrow, (narrow::lanes > 1)>(row, column);
                lanes.live = static_cast<int>(least(stop - column, narrow::lanes));
                lanes.store(output, b.values(lanes), b.stores);
            }
            if (stop == b.columns) break;
            for (column = stop; column + wide::lanes <= b.columns; column += wide::lanes) {
                auto lanes = b.template in_row<wide, false>(row, column);
                auto result = b.values(lanes);
                if constexpr (can_stream) {
                    if (b.stores != storing::plain) [[unlikely]] {
                        if (b.stores == storing::streamed) {
                            simd::store_streaming(output + column, result);
                            continue;
                        }
                        lanes.prefetch_output(output);
                    }
                }
                lanes.store(output, result);
            }
        }
    }
}

/// The same in less code, for a stage that seldom runs.
template <class Stage> [[gnu::noinline]] TENFOLD_FLAT void small_map_kernel(const block& given) {
    using narrow = narrow_width_t<Stage>;
    kernel_frame<Stage> b(given);
    for (index_t row = 0; row < b.rows; ++row) {
        for (index_t column = 0; column < b.columns; column += narrow::lanes) {
            auto lanes = b.template at<narrow, (narrow::lanes > 1)>(row, column);
            lanes.store(static_cast<typename Stage::type*>(b.output) + row * b.output_pitch,
                        b.values(lanes));
        }
    }
}

template <class... Formulas> using tie_stage = map_stage<call<bool, tuple_fn, Formulas...>>;

/// outputs[k][r, c] = formula k [r, c]. The streams of the outputs follow those of the inputs.
/// Each step loads all that it needs before it stores.
template <class... Formulas> [[gnu::noinline]] TENFOLD_FLAT void tie_kernel(const block& given) {
    using stage_type = tie_stage<Formulas...>;
    kernel_frame<stage_type> b(given);
    spread_values<stage_type> spread;
    [&]<int... Is>(std::integer_sequence<int, Is...>) TENFOLD_FUSED_LAMBDA {
        const stream* const outputs = b.inputs + b.operands;
        for (index_t row = 0; row < b.rows; ++row) {
            tuple<typename Formulas::type*...> starts{
                {static_cast<typename Formulas::type*>(const_cast<void*>(outputs[Is].data)) +
                 row * outputs[Is].pitch}...};
            b.open_row(row, spread);
            b.across_row([&]<class Width, bool Partial>(index_t column) TENFOLD_FUSED_LAMBDA {
                auto lanes = b.template in_row<Width, Partial>(row, column);
                auto results = b.values(lanes);
                (lanes.store(slot<Is>(starts), slot<Is>(results)), ...);
            });
        }
    }(std::make_integer_sequence<int, sizeof...(Formulas)>{});
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
