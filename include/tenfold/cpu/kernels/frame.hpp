// How a kernel walks a block.
#pragma once

#include <tenfold/cpu/kernels/lanes.hpp>
#include <tenfold/cpu/kernels/repeats.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Room to repeat the value of each operand over a wide step. It is apart from the kernel_frame,
/// which could not stay in registers with it.
template <class Stage, class Widths = simd::widths<Stage>> struct spread_values {
    static constexpr int lanes = Widths::wide::lanes;
    static constexpr index_t bytes = lanes == 1 ? 0 : round_up(lanes * Stage::types.widest, 64);
    alignas(64) array<array<std::byte, bytes>, decltype(Stage::formula)::operands> of;
};

/// The base of a back end that only visits the inputs of a formula.
struct no_arithmetic {
    static TENFOLD_FUSED int splat(const auto&) { return 0; }
    static TENFOLD_FUSED int call(const auto&...) { return 0; }
};

/// Points each input at a row.
template <class Spread> struct row_opener : no_arithmetic {
    const stream* streams;
    open_stream* opened;
    Spread& spread;
    index_t row, plane;

    template <class T, int Operand, bool UsuallyConstant = false> TENFOLD_FUSED int load() const {
        const T* first = static_cast<const T*>(streams[Operand].data) +
                         row * streams[Operand].pitch + plane * streams[Operand].plane_pitch;
        if constexpr (Spread::lanes > 1 && !UsuallyConstant)
            if (streams[Operand].step == 0) [[unlikely]]
                first = simd::repeat<Spread::lanes>(spread.of[Operand].begin(), first);
        opened[Operand] = {{first, 0, streams[Operand].step * index_t{sizeof(T)}}, 0, false};
        if constexpr (UsuallyConstant && simd::one_of<T, float, double>)
            if (streams[Operand].step == 0)
                opened[Operand].reciprocal = simd::reciprocal_for_division(*first);
        return 0;
    }
    template <int Operand> TENFOLD_FUSED int fill(const auto&, int) const {
        load<index_t, Operand, true>();
        opened[Operand].is_zero =
            streams[Operand].step == 0 && *static_cast<const index_t*>(opened[Operand].data) == 0;
        return 0;
    }
};

/// A kernel's own copy of what it was given. Stores through the output cannot alias it, so the
/// compiler keeps pointers and scalars in registers. Here and in all code on packs, local
/// aggregates are not const: g++ 12 would leave them in memory.
template <class Stage, class Widths = simd::widths<Stage>> struct kernel_frame : block {
    using formula_type = decltype(Stage::formula);
    static constexpr int operands = formula_type::operands;
    using wide = typename Widths::wide;
    using narrow = typename Widths::narrow;

    std::conditional_t<std::is_trivially_copyable_v<Stage>, Stage, const Stage&> stage;

    TENFOLD_FUSED explicit kernel_frame(const block& given)
        : block(given), stage(*static_cast<const Stage*>(given.code)),
          repeats_(static_cast<const Stage*>(given.code)->formula, given.inputs) {
        TENFOLD_UNROLL
        for (int k = 0; k < operands; ++k) streams_[k] = given.inputs[k];
    }

    template <class Width, bool Partial>
    TENFOLD_FUSED auto at(index_t row, index_t column, index_t plane = 0) const {
        return lanes_at<Width, Partial>{streams_.begin(), row, column, live<Width, Partial>(column),
                                        plane};
    }

    /// Moves so many blocks through the batch.
    TENFOLD_FUSED void move_in_batch(index_t blocks) {
        TENFOLD_UNROLL
        for (int k = 0; k < operands; ++k)
            streams_[k].data = advanced(streams_[k].data, blocks * batch_strides[k]);
        output = static_cast<std::byte*>(output) + blocks * batch_strides[operands];
        states = static_cast<std::byte*>(states) + blocks * batch_strides[operands + 1];
    }

    /// Prepares a loop along a row. An operand that is constant there is read from copies of its
    /// value, so that the loop has no branch for it.
    TENFOLD_FUSED void open_row(index_t row, spread_values<Stage, Widths>& spread,
                                index_t plane = 0) {
        stage.formula.template run<0>(row_opener<spread_values<Stage, Widths>>{
            {}, streams_.begin(), opened_.begin(), spread, row, plane});
    }
    template <class Width, bool Partial>
    TENFOLD_FUSED auto in_row(index_t row, index_t column) const {
        return lanes_at<Width, Partial, true>{opened_.begin(), row, column,
                                              live<Width, Partial>(column)};
    }

    /// The formula's values. In an open row, each call moves on to the next lanes.
    template <class Lanes> TENFOLD_FUSED auto values(const Lanes& lanes) {
        if constexpr (Lanes::width::lanes > 1) prefetch(lanes.live);
        auto result = values_of(repeats_.run(stage.formula, lanes));
        if constexpr (Lanes::is_in_row) {
            TENFOLD_UNROLL
            for (int k = 0; k < operands; ++k)
                opened_[k].data = advanced(opened_[k].data, opened_[k].step * lanes.live);
        }
        return result;
    }

    /// Every step does this. Else it would fall behind at each row's end, and fetch what is done
    /// with.
    TENFOLD_FUSED void prefetch(index_t elements) {
        if (ahead.address == 0) [[likely]]
            return;
        simd::prefetch(ahead.address, elements * ahead.step);
        ahead.address += elements * ahead.step;
    }

    TENFOLD_FUSED void end_row() {
        if (ahead.address != 0) [[unlikely]]
            ahead.address += ahead.gap;
    }

    /// Calls f<Width, Partial>(column) across a row: wide steps first, then narrow ones, of which
    /// the last may be partial. One step of `Middle` may come between them.
    template <class Middle = narrow, class F>
    TENFOLD_FUSED void across_row(F f, bool takes_middle = false) const {
        index_t column = 0;
        if constexpr (wide::lanes > narrow::lanes)
            for (; column + wide::lanes <= columns; column += wide::lanes)
                f.template operator()<wide, false>(column);
        if constexpr (Middle::lanes > narrow::lanes)
            if (takes_middle && column + Middle::lanes <= columns) {
                f.template operator()<Middle, false>(column);
                column += Middle::lanes;
            }
        for (; column < columns; column += narrow::lanes)
            f.template operator()<narrow, (narrow::lanes > 1)>(column);
    }

  private:
    // Without braces, g++ would initialise them in a loop that keeps the whole frame in memory.
    array<stream, operands> streams_{};
    array<open_stream, operands> opened_{};
    repeats<formula_type> repeats_;

    template <class Width, bool Partial> TENFOLD_FUSED int live(index_t column) const {
        return Partial ? static_cast<int>(least(columns - column, Width::lanes)) : Width::lanes;
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
