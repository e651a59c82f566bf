// The kernels of elementwise stages. Like all kernels, they know neither rank nor layout.
#pragma once

#include <tenfold/cpu/kernels/frame.hpp>
#include <tenfold/cpu/kernels/strips.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Narrow steps, the last of which may be partial.
template <class Stage>
[[gnu::noinline]] TENFOLD_FLAT void map_narrowly(const block& given, const strip& part) {
    using narrow = narrow_width_t<Stage>;
    kernel_frame<Stage> b(given);
    b.columns = part.right;
    for (index_t row = part.top, bottom = part.bottom, left = part.left; row < bottom; ++row) {
        b.look_ahead_from(given, row, left);
        for (index_t column = left; column < b.columns; column += narrow::lanes) {
            auto lanes = b.template at<narrow, (narrow::lanes > 1)>(row, column);
            lanes.store(static_cast<typename Stage::type*>(b.output) + row * b.output_pitch,
                        b.values(lanes), b.stores);
        }
    }
}

/// Wide steps alone: among them, narrow ones would take their registers (1.3 times on a stencil).
/// Unless the strip fits them, the first and the last of a row overlap their neighbours.
template <class Stage>
[[gnu::noinline]] TENFOLD_FLAT void map_widely(const block& given, const strip& part) {
    using T = typename Stage::type;
    using wide = typename kernel_frame<Stage>::wide;
    kernel_frame<Stage> b(given);
    spread_values<Stage> spread;
    const index_t left = part.left, last = part.right - wide::lanes;
    const bool aligns = wide::lanes > 1 && part.aligns;
    for (index_t row = part.top, bottom = part.bottom; row < bottom; ++row) {
        T* const output = static_cast<T*>(b.output) + row * b.output_pitch;
        index_t next = left + wide::lanes;
        if (aligns)
            next -= static_cast<index_t>(static_cast<std::size_t>(address_of(output)) %
                                         simd::cache_line / sizeof(T));
        b.look_ahead_from(given, row, left);
        b.open_row(row, spread);
        // Runs of whole steps, within which no pointer moves.
        for (index_t column = left, stop = next == left + wide::lanes ? last : left;; stop = last) {
            if (b.move_copies(column)) [[unlikely]]
                stop = column;
            do {
                auto lanes = b.template in_row<wide, false>(row, column);
                auto result = b.template values<false>(lanes);
                if constexpr (simd::has_streaming_stores && wide::lanes > 1 &&
                              simd::fills_registers<T>) {
                    if (b.stores == storing::plain) [[likely]]
                        lanes.store(output, result);
                    else if (b.stores == storing::streamed)
                        simd::store_streaming(output + column, result);
                    else lanes.prefetch_output(output), lanes.store(output, result);
                } else {
                    lanes.store(output, result);
                }
                column += wide::lanes;
            } while (column <= stop);
            if (column == last + wide::lanes) break;
            column = least(column == left + wide::lanes ? next : column, last);
        }
    }
}

/// output[r, c] = formula[r, c], in little code, for a stage that seldom runs.
template <class Stage> void small_map_kernel(const block& given) {
    map_narrowly<Stage>(given, {0, given.rows, 0, given.columns});
}

/// The same at full speed.
template <class Stage> void map_kernel(const block& given) {
    constexpr int lanes = kernel_frame<Stage>::wide::lanes;
    if constexpr (lanes > 1)
        map_in_strips(given, {map_widely<Stage>, map_narrowly<Stage>, lanes,
                              sizeof(typename Stage::type), decltype(Stage::formula)::holds.slow});
    else if (given.columns > 0) map_widely<Stage>(given, {0, given.rows, 0, given.columns});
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
