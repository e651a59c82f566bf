// What a kernel is given: a rectangle of rows, in which every operand is contiguous or constant.
#pragma once

#include <tenfold/expr/reduce.hpp>
#include <tenfold/simd/simd.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// An input. `step` is 0 or 1 for a SIMD kernel, and anything for a plain one.
struct stream {
    const void* data;
    index_t pitch, step;
};

/// Contiguous memory that is needed next. A kernel prefetches some of it at each wide step.
struct lookahead {
    index_t address = 0; ///< 0 for nothing
    index_t step = 0;    ///< in bytes, for each element that the kernel visits
};

struct block {
    const void* code; ///< the lowered stage
    const stream* inputs;
    index_t rows, columns;
    void* output;
    index_t output_pitch;
    bool streams_output = false; ///< it is too large to stay in cache
    lookahead ahead{};

    // For reductions and scans.
    void* states = nullptr; ///< carried from one block to the next over the same results
    bool is_first = true, is_last = true;
    coverage
        positions{}; ///< of the block's reduced elements; `count` is that of the whole reduction
    void* indices =
        nullptr; ///< the second result of a scan; either may be null if it is not wanted
    index_t indices_pitch = 0;
    index_t full_columns =
        0; ///< of a block that no end of a loop or of a thread's share cuts short
};

/// The states that a kernel left for one part of a reduction, and those of the parts before it.
struct merger {
    const void* code;
    void* totals;
    const void* states;
    index_t results;
    bool is_first;
};

using kernel = void (*)(const block&);

/// The back end that a formula runs on: the lanes at one column of a row. With Partial, only the
/// first `live` lanes exist.
template <class Width, bool Partial> struct lanes_at {
    const stream* inputs;
    index_t row, column;
    int live = Width::lanes;

    template <class T, int Operand, bool UsuallyConstant = false> TENFOLD_FUSED auto load() const {
        const stream& from = inputs[Operand];
        const T* const first = static_cast<const T*>(from.data) + row * from.pitch;
        if constexpr (Width::lanes == 1) {
            return first[column * from.step];
        } else {
            if (__builtin_expect(from.step == 0, UsuallyConstant)) return splat(*first);
            if constexpr (Partial) return Width::load(first + column, live);
            else return Width::load(first + column);
        }
    }

    template <class T> static TENFOLD_FUSED auto splat(const T& value) {
        return typename Width::template of<T>(value);
    }

    template <class F, class... Ps> TENFOLD_FUSED auto call(const F& f, const Ps&... args) const {
        if constexpr (Width::lanes == 1 || F::template takes_packs<simd::element_t<Ps>...>)
            return f(args...);
        else return simd::call_lanewise<Width>(f, live, args...);
    }

    template <class T, class P> TENFOLD_FUSED void store(T* row_start, const P& value) const {
        if constexpr (Partial) Width::store(row_start + column, value, live);
        else Width::store(row_start + column, value);
    }
};

/// A kernel's own copy of what it was given. Stores through the output cannot alias it, so the
/// compiler keeps pointers and scalars in registers. Here and in all code on packs, local
/// aggregates are not const: g++ 12 would leave them in memory.
template <class Stage> struct local_block : block {
    static constexpr int operands = decltype(Stage::formula)::operands;
    using widths = simd::widths<Stage>;
    using wide = typename widths::wide;
    using narrow = typename widths::narrow;

    std::conditional_t<std::is_trivially_copyable_v<Stage>, Stage, const Stage&> stage;
    array<stream, operands> streams;

    TENFOLD_FUSED explicit local_block(const block& given)
        : block(given), stage(*static_cast<const Stage*>(given.code)) {
        TENFOLD_UNROLL
        for (int k = 0; k < operands; ++k) streams[k] = given.inputs[k];
    }

    template <class Width, bool Partial> TENFOLD_FUSED auto at(index_t row, index_t column) const {
        return lanes_at<Width, Partial>{
            streams.begin(), row, column,
            Partial ? static_cast<int>(least(columns - column, Width::lanes)) : Width::lanes};
    }

    /// The formula's values.
    template <class Width, bool Partial>
    TENFOLD_FUSED auto values(const lanes_at<Width, Partial>& lanes) {
        if constexpr (std::same_as<Width, wide> && Width::lanes > 1) {
            if (ahead.address != 0) [[unlikely]] {
                simd::prefetch<Width::lanes * Stage::types.narrowest>(
                    static_cast<std::uintptr_t>(ahead.address));
                ahead.address += Width::lanes * ahead.step;
            }
        }
        return stage.formula.template run<0>(lanes);
    }

    /// Calls f<Width, Partial>(column) across a row: wide steps first, then narrow ones, of which
    /// the last may be partial.
    template <class F> TENFOLD_FUSED void across_row(F f) const {
        index_t column = 0;
        if constexpr (wide::lanes > narrow::lanes)
            for (; column + wide::lanes <= columns; column += wide::lanes)
                f.template operator()<wide, false>(column);
        for (; column < columns; column += narrow::lanes)
            f.template operator()<narrow, (narrow::lanes > 1)>(column);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
